unit TextureTests;

{$MODE DELPHI}

interface

implementation

uses
  testregistry, Gx, Support;

type
  TLookup = record
    Table: IGxTexture;
    &Out: TArray<Integer>;
  end;

  TLookupIndex = record
    Index: Integer;
    Weight: Single;
  end;

  TTextureTest = class(TDeviceTest)
  published
    procedure AnArrayIsFiltered;
    procedure BordersAndNormalizedReadsApply;
    procedure AVolumeHoldsVectors;
    procedure BuffersMakeTextures;
    procedure ASurfaceIsWritten;
    procedure ReferencesAreBoundByName;
    procedure LayersHaveLevels;
    procedure ACubeIsReadByDirection;
    procedure OpenGLWithoutItsContextNamesTheCause;
  end;

procedure TTextureTest.AnArrayIsFiltered;
var
  Texels: TGxTexelArray<Single>;
  Sampler: TGxSampler;
  Value: TArray<Single>;
begin
  Value := [0];
  Texels := TGxTexelArray<Single>.Allocate(Gpu, 2, 2);
  Texels.Region.CopyFrom([0, 4, 8, 12]);
  Sampler := Default(TGxSampler);
  Sampler.LinearFilter := True;
  Kernels['sample2'].Run(GxBlocks(1, 1), [Texels.CreateTexture(Sampler), 1.0, 1.0, Value]);
  Same([6.0], Value);
end;

procedure TTextureTest.BordersAndNormalizedReadsApply;
var
  Texels: TGxTexelArray<Byte>;
  Sampler: TGxSampler;
  Texture: IGxTexture;
  Inside, Outside: TArray<Single>;
begin
  Texels := TGxTexelArray<Byte>.Allocate(Gpu, 2);
  Texels.Region.CopyFrom([255, 255]);
  Sampler := Default(TGxSampler);
  Sampler.NormalizedCoordinates := True;
  Sampler.NormalizedRead := True;
  Sampler.AddressModes[0] := TGxAddressMode.Border;
  Texture := Texels.CreateTexture(Sampler);
  Texels.Release;
  Inside := [-1];
  Outside := [-1];
  Kernels['sample1'].Run(One, [Texture, 0.75, Inside]);
  Kernels['sample1'].Run(One, [Texture, 1.25, Outside]);
  Same([1.0, 0.0], [Inside[0], Outside[0]]);
end;

procedure TTextureTest.LayersHaveLevels;
var
  Texels: TGxTexelArray<Single>;
  Sampler: TGxSampler;
  Value: TArray<Single>;
begin
  Texels := TGxTexelArray<Single>.AllocateLayered(Gpu, 2, 1, 2, 9);
  AssertEquals(2, Texels.Levels);
  Texels.Region.CopyFrom([0, 0, 0, 0]);
  Texels.Level(1).Region.CopyFrom([4, 8]);
  Sampler := Default(TGxSampler);
  Sampler.NormalizedCoordinates := True;
  Sampler.BlendLevels := True;
  Sampler.LevelBias := 0.5;
  Value := [0];
  Kernels['sample_layer'].Run(One, [Texels.CreateTexture(Sampler), 0.5, 0.5, 1, 0.25, Value]);
  Same([6.0], Value);
  AssertEquals(4, TGxTexelArray<Single>.AllocateMipmapped(Gpu, 8, 2).Levels);
end;

procedure TTextureTest.ACubeIsReadByDirection;
var
  Texels: TGxTexelArray<Single>;
  Value: TArray<Single>;
begin
  Texels := TGxTexelArray<Single>.AllocateCube(Gpu, 1);
  Texels.Region.CopyFrom([10, 11, 12, 13, 14, 15]);
  Value := [0];
  Kernels['sample_cube'].Run(One, [Texels.CreateTexture(Default(TGxSampler)), 0, -1, 0, 0, Value]);
  Same([13.0], Value);
  AssertEquals(12, TGxTexelArray<Single>.AllocateCube(Gpu, 1, 2).Region.Size.Z);
end;

procedure TTextureTest.AVolumeHoldsVectors;
var
  Texels: TGxTexelArray<TGxFloat4>;
  Value: TGxFloat4;
begin
  Texels := TGxTexelArray<TGxFloat4>.Allocate(Gpu, 1, 1, 2);
  Texels.Region.CopyFrom([TGxFloat4.Create(1, 2, 3, 4), TGxFloat4.Create(5, 6, 7, 8)]);
  Value := Default(TGxFloat4);
  Kernels['sample3'].Run(One,
    [Texels.CreateTexture(Default(TGxSampler)), 0.5, 0.5, 1.5, TGxArg.Ref<TGxFloat4>(Value)]);
  Same([5.0, 8.0], [Value.X, Value.W]);
  try
    TGxTexelArray<TLookupIndex>.Allocate(Gpu, 1);
    Accepted;
  except
    Refused(EGxArgumentError, ['TLookupIndex', 'one type']);
  end;
end;

procedure TTextureTest.BuffersMakeTextures;
var
  Lookup: TLookup;
  Image: TGxPitchedBuffer<Single>;
  Value: TArray<Single>;
begin
  Lookup.Table := TInts.Upload(Gpu, [5, 6]).CreateTexture(Default(TGxSampler));
  Lookup.&Out := [0];
  PascalKernels['look_up'].Run(One, [TGxArg.From<TLookup>(Lookup)]);
  Same([6], Lookup.&Out);
  AssertTrue(Lookup.Table.NativeHandle <> 0);

  Image := TGxPitchedBuffer<Single>.Allocate(Gpu, 2, 2);
  Image.Region.CopyFrom([1, 2, 3, 4]);
  Value := [0];
  Kernels['sample2'].Run(One, [Image.CreateTexture(Default(TGxSampler)), 0.5, 1.5, Value]);
  Same([3.0], Value);
end;

procedure TTextureTest.ReferencesAreBoundByName;
var
  Module: IGxModule;
  Source, Target: TGxTexelArray<Single>;
begin
  NeedCompiler;
  Module := Gpu.Compile('texture<float> source; surface<void> target; int main() {}' +
    '__global__ void twice() { surf1Dwrite(2 * tex1D(source, 1), target, 0); }');
  Source := TGxTexelArray<Single>.Allocate(Gpu, 2);
  Source.Region.CopyFrom([3, 4]);
  Target := TGxTexelArray<Single>.Allocate(Gpu, 1);
  Module.Bind('source', Source.CreateTexture(Default(TGxSampler)));
  try
    Module['twice'].Launch(One, []);
    Accepted;
  except
    Refused(EGxStateError, ['target', 'not bound']);
  end;
  try
    Module.Bind('target', IGxSurface(nil));
    Accepted;
  except
    Refused(EGxHandleError, ['null']);
  end;
  Module.Bind('target', Target.CreateSurface);
  Module['twice'].Launch(One, []);
  Same([8.0], Target.Region.ToArray);
end;

procedure TTextureTest.ASurfaceIsWritten;
var
  Texels: TGxTexelArray<TGxUChar4>;
  Last: TGxUChar4;
begin
  Texels := TGxTexelArray<TGxUChar4>.Allocate(Gpu, 3, 2);
  Kernels['paint'].Launch(GxBlocks(1, GxDim(3, 2)), [Texels.CreateSurface]);
  Last := Texels.Region.ToArray[5];
  AssertEquals($FF070102, PUInt32(@Last)^);
  LaunchIsRefused('paint', [Texels.CreateTexture(Default(TGxSampler))], ['texture', 'surface']);
end;

procedure TTextureTest.OpenGLWithoutItsContextNamesTheCause;
begin
  try
    TFloats.Map(Gpu.RegisterGLBuffer(1, TGxGLAccess.WriteDiscard));
    Accepted;
  except
    on Error: EGxError do
      AssertTrue(Error.Message, Pos('OpenGL', Error.Message) > 0);
  end;
end;

initialization
  RegisterTest(TTextureTest);

end.
