unit ModuleTests;

{$MODE DELPHI}

interface

implementation

uses
  SysUtils, Classes, testregistry, Gx, Support;

type
  TModuleTest = class(TDeviceTest)
  private
    function ValueFrom(const Module: IGxModule): Integer;
  published
    procedure OptionsReachTheCompiler;
    procedure ErrorsAndWarningsCarryTheLog;
    procedure CompilingIgnoresTheFloatingPointMask;
    procedure AnEditedHeaderIsSeen;
    procedure SourcesLink;
    procedure AProgramIsBuiltWithNoDevice;
    procedure AModuleFileOpensWithNoDevice;
    procedure PtxLoadsAndItsErrorsNameTheLine;
    procedure SignaturesDescribeNestedTypes;
    procedure SymbolsAreReadAndWritten;
    procedure DevicesAndKernelsDescribeThemselves;
    procedure ChecksCanBeTurnedOff;
  end;

const
  PlainPtx = '.version 7.0'#10'.target sm_75'#10'.address_size 64'#10 +
    '.visible .entry idle(.param .u32 n) {'#10'%s;'#10'}'#10;

procedure Save(const Path: string; const Text: AnsiString);
begin
  with TFileStream.Create(Path, fmCreate) do
    try
      WriteBuffer(Text[1], Length(Text));
    finally
      Free;
    end;
end;

function TModuleTest.ValueFrom(const Module: IGxModule): Integer;
var
  Output: TArray<Integer>;
begin
  Output := [0];
  Module['get'].Run(One, [Output]);
  Result := Output[0];
end;

procedure TModuleTest.OptionsReachTheCompiler;
var
  Options: TGxCompileOptions;
  Module: IGxModule;
  Values: TArray<Single>;
begin
  NeedCompiler;
  Options := Default(TGxCompileOptions);
  Options.Defines := ['FACTOR=3'];
  Options.Instantiations := ['scale<float>'];
  Options.AddHeader('scale.h', 'template <class T> __global__ void scale(T* x) { *x *= FACTOR; }');
  Module := Gpu.Compile('#include "scale.h"', Options);
  Values := [2];
  Module['scale<float>'].Run(One, [Values]);
  Same([6.0], Values);
  Options.NoCache := True;
  AssertFalse(Gpu.Compile('#include "scale.h"', Options).IsFromCache);
end;

procedure TModuleTest.ErrorsAndWarningsCarryTheLog;
var
  Options: TGxCompileOptions;
begin
  NeedCompiler;
  Options := Default(TGxCompileOptions);
  Options.Name := 'größe.cu';
  try
    Gpu.Compile('__global__ void k() { missing; }', Options);
    Accepted;
  except
    Refused(EGxCompileError, ['größe.cu', 'missing']);
  end;
  try
    Gpu.Compile('__global__ void k() {}'#0'rest');
    Accepted;
  except
    Refused(EGxArgumentError, ['NUL']);
  end;
  AssertTrue(Pos('idle', Gpu.Compile('__global__ void k() { int idle; }').Log) > 0);
end;

procedure TModuleTest.CompilingIgnoresTheFloatingPointMask;
var
  Options: TGxCompileOptions;
begin
  NeedCompiler;
  Options := Default(TGxCompileOptions);
  Options.NoCache := True;
  AssertEquals(1, ValueFrom(
    Gpu.Compile('__global__ void get(int* x) { *x = isnan(sqrtf(-1.f) + 1.f / *x); }', Options)));
end;

procedure TModuleTest.AnEditedHeaderIsSeen;
const
  Source = '#include "value.h"'#10'__global__ void get(int* x) { *x = VALUE; }';
var
  Options: TGxCompileOptions;
  Folder: string;
begin
  NeedCompiler;
  Folder := Format('%sgx pascal é %d', [GetTempDir, GetProcessID]);
  AssertTrue(CreateDir(Folder));
  try
    Options := Default(TGxCompileOptions);
    Options.IncludeFolders := [Folder];
    Save(Folder + '/value.h', '#define VALUE 1');
    AssertEquals(1, ValueFrom(Gpu.Compile(Source, Options)));
    Save(Folder + '/value.h', '#define VALUE 2');
    AssertEquals(2, ValueFrom(Gpu.Compile(Source, Options)));
  finally
    DeleteFile(Folder + '/value.h');
    RemoveDir(Folder);
  end;
end;

procedure TModuleTest.SourcesLink;
var
  Caller: TGxLinkInput;
begin
  NeedCompiler;
  Caller := TGxLinkInput.FromSource('caller.cu',
    '__device__ int answer(); __global__ void get(int* x) { *x = answer(); }');
  AssertEquals(42, ValueFrom(Gpu.Link([Caller,
    TGxLinkInput.FromSource('answer.cu', '__device__ int answer() { return 42; }')])));
  try
    Gpu.Link([Caller]);
    Accepted;
  except
    Refused(EGxCompileError, ['answer']);
  end;
end;

procedure TModuleTest.AProgramIsBuiltWithNoDevice;
var
  Built: IGxProgram;
  Y: TArray<Single>;
begin
  NeedCompiler;
  Built := TGx.BuildProgram('examples/kernels/saxpy.cu', [90], Default(TGxCompileOptions));
  AssertEquals('saxpy', Built.Signatures[0].Name);
  Y := [1];
  Gpu.Load(Built.Image)['saxpy'].Run(One, [1, 2, TFloats.Upload(Gpu, [3]), Y]);
  Same([7.0], Y);
end;

procedure TModuleTest.AModuleFileOpensWithNoDevice;
begin
  AssertTrue(TGx.OpenProgram('tests/data/version1.gxm').Signatures[0].Level =
    TGxSignatureLevel.Full);
  try
    TGx.OpenProgram('absent.gxm');
    Accepted;
  except
    Refused(EGxIOError, ['absent.gxm']);
  end;
end;

procedure TModuleTest.PtxLoadsAndItsErrorsNameTheLine;
begin
  AssertTrue(Gpu.Load(BytesOf(Format(PlainPtx, ['ret'])))['idle'].Signature.Level =
    TGxSignatureLevel.Kinds);
  try
    Gpu.Load(BytesOf(Format(PlainPtx, ['invented'])));
    Accepted;
  except
    Refused(EGxCompileError, ['5', 'invented']);
  end;
end;

procedure TModuleTest.SignaturesDescribeNestedTypes;
var
  Signature: TGxSignature;
  Job: IGxLayout;
begin
  Signature := Kernels['do_job'].Signature;
  AssertEquals('do_job(const Job* job)', Signature.Text);
  AssertTrue(Signature.Parameters[0].Layout.ElementIsConst);
  Job := Signature.Parameters[0].Layout.Element;
  AssertTrue(Job.Kind = TGxLayoutKind.Struct);
  AssertEquals('Job 24 8', Format('%s %d %d', [Job.Name, Job.Size, Job.Alignment]));
  AssertEquals('scale 16', Format('%s %d', [Job.Fields[2].Name, Job.Fields[2].Offset]));
  AssertTrue(Job.Fields[2].Layout.Number = TGxNumber.Float32);
  Signature := Kernels['transform'].Signature;
  AssertEquals(2, Signature.Parameters[0].Layout.Fields[1].Layout.ElementCount);
  try
    Kernels.GetKernel('saxpi');
    Accepted;
  except
    Refused(EGxNotFoundError, ['saxpi', 'saxpy(int n']);
  end;
end;

procedure TModuleTest.SymbolsAreReadAndWritten;
const
  Weights: array[0..2] of Single = (1, 2, 3);
var
  Sum: TArray<Single>;
  Launches: Integer;
begin
  Kernels.WriteSymbol('weights', Weights, SizeOf(Weights));
  TFloats.OfSymbol(Kernels, 'weights').Slice(2, 1).Fill(4);
  Sum := [0];
  Kernels['weigh'].Run(One, [Sum]);
  Same([421.0], Sum);
  Kernels.ReadSymbol('stats::launches', Launches, SizeOf(Launches));
  AssertEquals(41, Launches);
  try
    TGxBuffer<Double>.OfSymbol(Kernels, 'weights');
    Accepted;
  except
    Refused(EGxMismatchError, ['12 bytes', 'Double']);
  end;
end;

procedure TModuleTest.DevicesAndKernelsDescribeThemselves;
const
  WarpSizeAttribute = 10;
var
  Devices: TArray<TGxDeviceInfo>;
  Block: Integer;
begin
  Devices := TGx.Devices;
  AssertFalse(Devices[High(Devices)].IsGpu);
  AssertEquals(32, Gpu.Info.WarpSize);
  AssertEquals(32, Gpu.Attribute(WarpSizeAttribute));
  Block := Kernels['saxpy'].SuggestBlock;
  AssertTrue((Block >= 32) and (Block <= Kernels['saxpy'].Info.MaxThreadsPerBlock));
  AssertTrue(Kernels['saxpy'].Occupancy(Block) >= 1);
  AssertEquals(3, Length(AnsiString(TGx.Version).Split(['.'])));
  with TGx.Installation do
    AssertEquals(CompilerProblem, CompilerVersion = 0, CompilerProblem <> '');
  try
    TGx.Open('abacus');
    Accepted;
  except
    Refused(EGxArgumentError, ['abacus']);
  end;
end;

procedure TModuleTest.ChecksCanBeTurnedOff;
begin
  Gpu.SetChecks(False);
  try
    Kernels['take_pointer'].Launch(One, [TGxArg.Address(64)]);
  finally
    Gpu.SetChecks(True);
  end;
  LaunchIsRefused('take_pointer', [TGxArg.Address(64)], ['0x40']);
end;

initialization
  RegisterTest(TModuleTest);

end.
