// What passes, what warns and what is refused.
unit ValueTests;

{$MODE DELPHI}

interface

implementation

uses
  SysUtils, testregistry, Gx, Support;

type
  {$Z4} TMode = (Off, Running); {$Z1}
  TSmallMode = (Stopped, Started);

  TCell = record
    Mode: TSmallMode;
    Value: Single;
  end;

  TVariant = record
    A: Integer;
    case Boolean of
      False: (B: Integer);
      True: (C: Single);
  end;

  TCursor = record
    Items: TArray<Integer>;
    Index: Integer;
    IsOn: Boolean;
    Step: ShortInt;
  end;

  TValueTest = class(TDeviceTest)
  private
    FModule: IGxModule;
    FWarnings: string;
    procedure Collect(const Text: string);
    procedure Warned(const Phrase: string);
  protected
    procedure SetUp; override;
    procedure TearDown; override;
  published
    procedure VariablesTakeNumbersAndDynamicArrays;
    procedure AVariableKeepsItsBufferAlive;
    procedure AReferenceIsAnOutput;
    procedure NilIsANullPointer;
    procedure AVariantRecordForSeparateFieldsWarns;
    procedure BitFieldsAndEnumsGoByPosition;
    procedure APitchedBufferWarnsAndADenseOneIsRight;
    procedure AFrameTakesAStrideAConversionAndAStream;
  end;

procedure TValueTest.SetUp;
begin
  inherited;
  FWarnings := '';
  FModule := LoadKernels(Gpu, 'tests/api/values.cu');
  TGx.SetWarningHandler(Collect);
end;

procedure TValueTest.TearDown;
begin
  TGx.SetWarningHandler(nil);
  FModule := nil;
  AssertEquals('', FWarnings);
  inherited;
end;

procedure TValueTest.Collect(const Text: string);
begin
  FWarnings := FWarnings + Text;
end;

procedure TValueTest.Warned(const Phrase: string);
begin
  AssertTrue(FWarnings, Pos(Phrase, FWarnings) > 0);
  FWarnings := '';
end;

procedure TValueTest.VariablesTakeNumbersAndDynamicArrays;
var
  Table: TArray<Single>;
  Whole: TArray<Integer>;
  Gain: Integer;
begin
  FModule.WriteSymbol('gain', 3);
  FModule.ReadSymbol('gain', TGxArg.Ref<Integer>(Gain));
  AssertEquals(3, Gain);

  Table := [5, 6, 7, 8];
  Whole := [0, 0, 0, 0];
  FModule.WriteSymbol('table', Table);
  FModule.ReadSymbol('table', Whole);
  Same([5, 6, 7, 8], Whole);

  Table[0] := 4;
  FModule.WriteSymbol('table', Table, 16);
  FModule.ReadSymbol('table', Whole, 16);
  Same([4, 6, 7, 8], Whole);
  Table[1] := 3;
  FModule.WriteSymbol('table', Table[0], 16);
  FModule.ReadSymbol('table', Whole);
  Same([4, 3, 7, 8], Whole);
end;

procedure TValueTest.AVariableKeepsItsBufferAlive;

  procedure WriteTemporaries;
  begin
    FModule.WriteSymbol('row', TInts.Upload(Gpu, [10, 20]));
    FModule.WriteSymbol('image', TInts.Upload(Gpu, [1]).CreateTexture(Default(TGxSampler)));
  end;

var
  Sum: Integer;
begin
  WriteTemporaries;
  FModule['read_references'].Run(One, [TGxArg.Ref<Integer>(Sum)]);
  AssertEquals(21, Sum);
end;

procedure TValueTest.AReferenceIsAnOutput;
var
  Number: Integer;
begin
  Number := 41;
  FModule['increment'].Run(One, [TGxArg.Ref<Integer>(Number)]);
  AssertEquals(42, Number);
  FModule['increment'].Run(One, [TGxArg.Ref<Integer>(Number).AsReadOnly]);
  AssertEquals(42, Number);
  Warned('read-only');
end;

procedure TValueTest.NilIsANullPointer;
var
  Found: Integer;
  Output: TInts;
begin
  Found := 0;
  FModule['is_null'].Run(One, [nil, TGxArg.Ref<Integer>(Found)]);
  AssertEquals(1, Found);
  Output := TInts.Upload(Gpu, [0]);
  FModule['is_null'].Launch(One, [nil, Output]);
  Same([1], Output.ToArray);
end;

procedure TValueTest.AVariantRecordForSeparateFieldsWarns;
var
  Value: TVariant;
  First: Integer;
begin
  Value.A := 7;
  Value.B := 0;
  FModule['read_triple'].Run(One, [TGxArg.From<TVariant>(Value), TGxArg.Ref<Integer>(First)]);
  AssertEquals(7, First);
  Warned('that share their bytes');
end;

procedure TValueTest.BitFieldsAndEnumsGoByPosition;
var
  Cursor: TCursor;
  Found: Integer;
  Modes, Shades: TGxBuffer<TMode>;
  Cell: TCell;
begin
  Cursor.Items := [2, 4, 6];
  Cursor.Index := 3;
  Cursor.IsOn := True;
  Cursor.Step := -1;
  FModule['read_cursor'].Run(One, [TGxArg.From<TCursor>(Cursor), TGxArg.Ref<Integer>(Found)]);
  AssertEquals(6, Found);

  Modes := TGxBuffer<TMode>.Upload(Gpu, [Off]);
  Shades := TGxBuffer<TMode>.Upload(Gpu, [Off]);
  Cell := Default(TCell);
  FModule['switch_on'].Run(One, [Modes, Shades, TGxArg.Ref<TCell>(Cell)]);
  Same([1, 1, 1], [Ord(Modes.ToArray[0]), Ord(Shades.ToArray[0]), Ord(Cell.Mode)]);
end;

procedure TValueTest.APitchedBufferWarnsAndADenseOneIsRight;
var
  Pitched: TGxPitchedBuffer<Single>;
  Rows: TArray<TArray<Single>>;
  Sum: Single;
begin
  Pitched := TGxPitchedBuffer<Single>.Allocate(Gpu, 3, 2);
  Pitched.Region.CopyFrom([1, 2, 3, 4, 5, 6]);
  FModule['below_first'].Run(One, [Pitched, Pitched.Pitch div 4, TGxArg.Ref<Single>(Sum)]);
  Same([4.0], [Sum]);
  FModule['sum_six'].Run(One, [Pitched, TGxArg.Ref<Single>(Sum)]);
  Warned('gaps between its rows');

  Rows := [[1, 2, 3], [4, 5, 6]];
  Sum := 0;
  FModule['sum_six'].Run(One, [TFloats.UploadDense(Gpu, Rows), TGxArg.Ref<Single>(Sum)]);
  Same([21.0], [Sum]);
  AssertEquals(12, TFloats.UploadDense3D(Gpu, [Rows, Rows]).Count);
  SetLength(Rows[1], 2);
  try
    TFloats.UploadDense(Gpu, Rows);
    Accepted;
  except
    Refused(EGxArgumentError, ['3 and 2']);
  end;
end;

procedure TValueTest.AFrameTakesAStrideAConversionAndAStream;
var
  Frame: TArray<Word>;
  Image: TFloats;
  Stream: IGxStream;
begin
  Frame := [2, 4, 6, 99, 8, 10, 12, 99];
  Image := TFloats.Allocate(Gpu, 6);
  Stream := Gpu.CreateStream;
  TGxConvert<Word, Single>.ToRegion(Image.AsRegion(3, 2), @Frame[0], 8, 0.5, 0, Stream);
  Stream.Synchronize;
  Same([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], Image.ToArray);
  TGxConvert<Word, Single>.FromRegion(Image.AsRegion(3, 2), @Frame[0], 8);
  Same([1, 2, 3, 99, 4, 5, 6, 99], Frame);
end;

initialization
  RegisterTest(TValueTest);

end.
