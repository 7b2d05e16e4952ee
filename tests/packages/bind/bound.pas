// Calls each kernel of awkward.cu through what `gx bind` printed.
program Bound;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF}, Gx, AwkwardModule;

var
  Gpu: IGxContext;
  Kernels: TAwkwardModule;
  One: TGxGrid;
  Ints: TGxBuffer<Integer>;
  Doubles: TGxBuffer<Double>;
  Values, Total: TGxBuffer<Single>;

procedure Expect(Actual, Expected: Double);
begin
  if Actual <> Expected then
    raise Exception.CreateFmt('Expected %g, but got %g.', [Expected, Actual]);
end;

procedure PassStructs;
var
  Table: TTable;
  Flat: TPoint;
  Solid: TPoint_2;
begin
  Kernels := TAwkwardModule.Create(Gpu.LoadFile('awkward.gxm'));
  Table := Default(TTable);
  Table.Enabled := True;
  Table.Weights.W := 10;
  Table.Shape[1][2] := 7;
  Table.Rows[1].Values := Values.Address;
  Kernels.Weigh(One, Table, Total);
  Expect(Total.ToArray[0], 57);
  {$IFDEF WRONG}
  Kernels.Weigh(One, Table, Doubles);
  {$ENDIF}

  Flat.X := 1;
  Flat.Y := 2;
  Kernels.FlatSum(One, Flat, Ints);
  Expect(Ints.ToArray[0], 3);
  Solid := Default(TPoint_2);
  Solid.Z := 0.5;
  Kernels.SolidSum(One, Solid, Doubles);
  Expect(Doubles.ToArray[0], 0.5);
end;

procedure UseAwkwardNames;
var
  Words: TWords;
begin
  Words := Default(TWords);
  Words.&type := 1;
  Words.value := 2;
  Words.Value_3 := 4;
  Words.value2 := 8;
  Words.&string := 16;
  Words.Single_2 := 32;
  Words.Words := 64;
  Words.Padding := 128;
  Kernels.&Begin(One, TGxBuffer<TWords>.Upload(Gpu, [Default(TWords), Words]), 256, 1024, 512,
    Doubles, 0);
  Expect(Doubles.ToArray[0], 1023);

  Kernels.Create_2(One);
  Kernels.Store(One, Ints);
  Expect(Ints.ToArray[0], 2);
  Kernels.Store_2(One, Ints);
  Expect(Ints.ToArray[0], 1);
  Kernels.ToString(One, Ints.Address, TPointerTo<Integer>.Null);
  Kernels.TwiceInt(One, Ints);
  Expect(Ints.ToArray[0], 6);
  Kernels.TwiceFloat(One, Total);
  Expect(Total.ToArray[0], 114);
end;

procedure PassOtherTypes;
var
  Pack: TPackUchar43;
  Pixel: TGxHostBuffer<TGxUChar4>;
  Bits: TBits;
  Half: TGxHalf;
  Two: TGxBFloat16;
begin
  Pack := Default(TPackUchar43);
  Pack.Items[2].W := 4;
  Pixel := TGxHostBuffer<TGxUChar4>.Allocate(Gpu, 1);
  Kernels.LastUchar43(One, Pack, Pixel);
  Gpu.Synchronize;
  Expect(Pixel[0].W, 4);

  Bits := Default(TBits);
  Bits.Bytes[0] := 100;
  Half.Bits := $3800;
  Two.Bits := $4000;
  Kernels.Mix(One, Bits, -1, Half, TGxBuffer<TGxBFloat16>.Upload(Gpu, [Two]),
    Values.CreateTexture(Default(TGxSampler)), TGxBuffer<UInt64>.Upload(Gpu, [Total.Address]));
  Expect(Total.ToArray[0], -94.5);
end;

begin
  Gpu := TGx.Open;
  One := GxBlocks(1, 1);
  Ints := TGxBuffer<Integer>.Allocate(Gpu, 1);
  Doubles := TGxBuffer<Double>.Allocate(Gpu, 1);
  Values := TGxBuffer<Single>.Upload(Gpu, [3, 5]);
  Total := TGxBuffer<Single>.Allocate(Gpu, 1);
  PassStructs;
  UseAwkwardNames;
  PassOtherTypes;
end.
