unit ArgumentTests;

{$MODE DELPHI}

interface

implementation

uses
  Math, testregistry, Gx, Support;

type
  TGain = record
    Value: Single;
  end;

  TPackedTagged = packed record
    Tag: AnsiChar;
    Value: Double;
  end;
  TPackedTaggedArray = TArray<TPackedTagged>;

  TSwappedTagged = record
    Value: Double;
    Tag: AnsiChar;
  end;

  TArgumentTest = class(TDeviceTest)
  private
    function EchoFloat(const Value: TGxArg): Single;
  published
    procedure NumbersConvertAndAreNeverReinterpreted;
    procedure ALiteralKeepsItsPrecision;
    procedure LossesAreRefusedByName;
    procedure WrongBuffersAreRefused;
    procedure TemporariesLiveUntilTheLaunch;
    procedure ManyArgumentsArrive;
    procedure FiveBooleansAreFiveBytes;
    procedure SmallAndAlignedParametersArrive;
    procedure ARecordOfOneSingleArrives;
    procedure APackedRecordIsRearranged;
    procedure SwappedFieldsAreRefusedUnlessTheirNamesAreKnown;
    procedure GridsCoverTheirThreads;
    procedure SharedMemoryAndCooperationAreAsked;
    procedure RawParametersPointToValues;
  end;

function TArgumentTest.EchoFloat(const Value: TGxArg): Single;
var
  Output: TFloats;
begin
  Output := TFloats.Allocate(Gpu, 1);
  Kernels['echo_float'].Launch(One, [Value, Output]);
  Result := Output.ToArray[0];
end;

procedure TArgumentTest.NumbersConvertAndAreNeverReinterpreted;
var
  Wide: Double;
  Narrow: Single;
begin
  Wide := 1.5;
  Narrow := 0.1;
  Same([1.5, 3, Narrow, -2], [EchoFloat(Wide), EchoFloat(3), EchoFloat(Narrow), EchoFloat(-2)]);
  AssertTrue(IsNan(EchoFloat(NaN)));
end;

procedure TArgumentTest.ALiteralKeepsItsPrecision;
var
  Output: TArray<Double>;
  Big: TArray<UInt64>;
begin
  Output := [0];
  PascalKernels['echo_double'].Run(One, [0.1, Output]);
  AssertEquals($3FB999999999999A, PInt64(@Output[0])^);
  Big := [0];
  Kernels['echo_size'].Run(One, [High(UInt64), Big]);
  AssertTrue(Big[0] = High(UInt64));
end;

procedure TArgumentTest.LossesAreRefusedByName;
begin
  LaunchIsRefused('echo_int', [2.5, nil], ['echo_int(int value', '''value''', '2.5']);
  LaunchIsRefused('echo_int', [2147483648, nil], ['''value''', '2147483648']);
  LaunchIsRefused('echo_float', [1e300, nil], ['''value''']);
  LaunchIsRefused('echo_int', [1, 64], ['''out''', 'Pass a buffer']);
  LaunchIsRefused('echo_int', [], ['2 arguments']);
end;

procedure TArgumentTest.WrongBuffersAreRefused;
var
  Host: TArray<Single>;
begin
  Host := [1, 2];
  LaunchIsRefused('take_pointer', [TGxBuffer<Double>.Allocate(Gpu, 1)], ['double', 'float']);
  LaunchIsRefused('take_pointer', [Host], ['host memory', 'Run']);
  LaunchIsRefused('take_pointer', [TGxArg.Address(NativeUInt(Host))], ['''pointer''']);
  Kernels['take_pointer'].Launch(One, [TGxArg.Null]);
  Kernels['take_pointer'].Launch(One.Unchecked, [TGxBuffer<Double>.Allocate(Gpu, 1)]);
  Kernels['take_vectors'].Launch(One, [TGxBuffer<TGxFloat4>.Allocate(Gpu, 1)]);
end;

procedure TArgumentTest.TemporariesLiveUntilTheLaunch;
var
  Y: TFloats;
begin
  Y := TFloats.Upload(Gpu, [10]);
  Kernels['saxpy'].Launch(One, [1, 2, TFloats.Upload(Gpu, [3]), Y.Slice(0, 1)]);
  Same([16.0], Y.ToArray);
end;

procedure TArgumentTest.ManyArgumentsArrive;
var
  Sum: TInts;
begin
  Sum := TInts.Allocate(Gpu, 1);
  PascalKernels['sum_many'].Launch(One,
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, Sum]);
  Same([17136], Sum.ToArray);
end;

procedure TArgumentTest.FiveBooleansAreFiveBytes;
var
  Flags: TGxBuffer<Boolean>;
  Guarded: packed record
    Flags: array[0..4] of Boolean;
    Guard: UInt32;
  end;
begin
  Flags := TGxBuffer<Boolean>.Upload(Gpu, [True, False, True, True, False]);
  PascalKernels['negate'].Launch(GxBlocks(1, 5), [Flags]);
  Guarded.Guard := $12345678;
  Flags.CopyTo(Guarded.Flags);
  AssertEquals(0, CompareByte(Guarded, PAnsiChar(#0#1#0#0#1#$78#$56#$34#$12)^, 9));
end;

procedure TArgumentTest.SmallAndAlignedParametersArrive;
var
  Code: TArray<Integer>;
  Sum: TArray<Single>;
begin
  Code := [0];
  Kernels['flags'].Run(One, [True, False, Code]);
  Same([10], Code);
  Sum := [0];
  Kernels['after_int'].Run(One, [1, TGxArg.From<TGxFloat4>(TGxFloat4.Create(2, 3, 4, 5)), Sum]);
  Same([54321.0], Sum);
end;

procedure TArgumentTest.ARecordOfOneSingleArrives;
var
  Gain: TGain;
  Gains: TGxBuffer<TGain>;
  Seen: TArray<Single>;
begin
  Gain.Value := 2.5;
  Gains := TGxBuffer<TGain>.Allocate(Gpu, 2);
  Gains.Fill(Gain);
  Seen := [0];
  PascalKernels['read_gain'].Run(One, [TGxArg.From<TGain>(Gains.ToArray[1]), Seen]);
  Same([2.5], Seen);
end;

procedure TArgumentTest.APackedRecordIsRearranged;
var
  Tagged: TArray<TPackedTagged>;
  Seen: TArray<Double>;
begin
  Tagged := nil;
  SetLength(Tagged, 2);
  Tagged[1].Tag := #3;
  Tagged[1].Value := 0.5;
  Seen := [0];
  Kernels['read_tagged'].Run(One, [TGxArg.From<TPackedTagged>(Tagged[1]), Seen]);
  AssertEquals(300.5, Seen[0], 0);
  Kernels['double_tagged'].Run(GxBlocks(1, 2), [TGxArg.From<TPackedTaggedArray>(Tagged)]);
  AssertEquals(1, Tagged[1].Value, 0);
  LaunchIsRefused('double_tagged', [TGxBuffer<TPackedTagged>.Upload(Gpu, Tagged)],
    ['given:', '9 bytes', 'kernel:', '16 bytes']);
end;

procedure TArgumentTest.SwappedFieldsAreRefusedUnlessTheirNamesAreKnown;
{$IFDEF DELPHI_STAND_IN}
var
  Swapped: TSwappedTagged;
  Sum: TArray<Double>;
begin
  Swapped.Value := 0.5;
  Swapped.Tag := #2;
  Sum := [0];
  Kernels['read_tagged'].Run(One, [TGxArg.From<TSwappedTagged>(Swapped), Sum]);
  AssertEquals(200.5, Sum[0], 0);
{$ELSE}
begin
  LaunchIsRefused('read_tagged', [TGxArg.From<TSwappedTagged>(Default(TSwappedTagged)), nil],
    ['given:', 'TSwappedTagged', 'kernel:', 'char tag at 0']);
{$ENDIF}
end;

procedure TArgumentTest.GridsCoverTheirThreads;
var
  Total: TInts;
begin
  Total := TInts.Upload(Gpu, [0]);
  Kernels['count_threads'].Launch(GxGrid(33, 5, 3), [33, 5, 3, Total]);
  Kernels['count_threads'].Launch(GxGrid(7).WithBlock(4), [100, 1, 1, Total]);
  Kernels['count_threads'].Launch(GxGrid(33, 0), [33, 1, 1, Total]);
  Kernels['count_threads'].Launch(GxBlocks(GxDim(2, 3), GxDim(1, 1, 2)), [9, 9, 9, Total]);
  Same([33 * 5 * 3 + 8 + 12], Total.ToArray);
  try
    GxGrid(-1);
    Accepted;
  except
    Refused(EGxArgumentError, ['negative']);
  end;
  try
    GxBlocks(4294967297, 1);
    Accepted;
  except
    Refused(EGxArgumentError, ['4294967297']);
  end;
end;

procedure TArgumentTest.SharedMemoryAndCooperationAreAsked;
var
  Seen: TInts;
begin
  Seen := TInts.Upload(Gpu, [0, 0]);
  Kernels['use_shared'].Launch(One.WithSharedBytes(60000), [14999, Seen]);
  Same([7, 0], Seen.ToArray);
  Kernels['meet'].Launch(GxBlocks(2, 1).Cooperative, [TInts.Upload(Gpu, [0]), Seen]);
  Same([2, 2], Seen.ToArray);
end;

procedure TArgumentTest.RawParametersPointToValues;
var
  Total: TInts;
  Address: UInt64;
  Amount: Integer;
begin
  Total := TInts.Upload(Gpu, [1]);
  Address := Total.Address;
  Amount := 5;
  Kernels['add'].LaunchRaw(One, [@Address, @Amount]);
  Same([6], Total.ToArray);
end;

initialization
  RegisterTest(TArgumentTest);

end.
