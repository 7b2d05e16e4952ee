unit AlgorithmTests;

{$MODE DELPHI}

interface

implementation

uses
  testregistry, Gx, Support;

type
  TAlgorithmTest = class(TDeviceTest)
  private
    procedure NeedMathLibraries;
  published
    procedure NumbersNeedNoExpression;
    procedure ExpressionsTakeInputsAndNamedValues;
    procedure RecordsReduceByTheirFields;
    procedure MatricesMultiply;
    procedure AnFftComesBack;
    procedure TensorsAndGroupsShareData;
  end;

  TPeak = packed record
    Channel: Byte;
    Height: Single;
  end;

procedure SameFloats(const Expected, Actual: array of Single);
var
  I: Integer;
begin
  TAlgorithmTest.AssertEquals(Length(Expected), Length(Actual));
  for I := 0 to High(Expected) do
    TAlgorithmTest.AssertEquals(Expected[I], Actual[I], 1E-4);
end;

procedure TAlgorithmTest.NeedMathLibraries;
var
  Number: TGxBuffer<TGxFloat2>;
begin
  Number := TGxBuffer<TGxFloat2>.Upload(Gpu, [Default(TGxFloat2)]);
  try
    TGxBlas.Scal(1, TGxView<TGxFloat2, Single>.OfBuffer(Number));
    TGxFft.Forward(Number, Number);
  except
    on EGxUnavailableError do
      Ignore('cuBLAS or cuFFT is not installed.');
  end;
end;

procedure TAlgorithmTest.NumbersNeedNoExpression;
var
  Keys: TInts;
  Values: TFloats;
  Least, Most: Integer;
  LeastAt, MostAt: Int64;
begin
  Keys := TInts.Upload(Gpu, [3, -1, 3, 0]);
  Values := TFloats.Upload(Gpu, [10, 20, 30, 40]);
  Keys.MinMax(Least, Most);
  Keys.IndexOfMinMax(LeastAt, MostAt);
  Same([5, -1, 3, 1, 0], [Keys.Sum, Least, Most, LeastAt, MostAt]);
  Same([3, 2, 5, 5], Keys.Scan.ToArray);
  AssertEquals(2, Keys.Histogram(2, 0, 4)[1]);
  Keys.SortWith(Values, True);
  Same([3, 3, 0, -1], Keys.ToArray);
  AssertEquals(30, Values.ToArray[1], 0);
  Keys.ExclusiveScanTo(Keys, 1);
  Same([1, 4, 7, 7], Keys.ToArray);
  Keys.FillUniform(7, 5, 6);
  Same([5, 5, 5, 5], Keys.ToArray);
end;

procedure TAlgorithmTest.ExpressionsTakeInputsAndNamedValues;
var
  X, Y: TFloats;
  Sums: TInts;
begin
  NeedCompiler;
  X := TFloats.Upload(Gpu, [1, 2, 3]);
  Y := TFloats.Upload(Gpu, [10, 20, 30]);
  Sums := TInts.Allocate(Gpu, 3);
  Sums.MapFrom(GxExpression('a * x + y + all[0]').WithValue('a', 2).WithValue('all', Y), [X, Y]);
  Same([22, 34, 46], Sums.ToArray);
  AssertEquals(2, X.Where('x == x && i % 3 != 0').Count);
end;

procedure TAlgorithmTest.RecordsReduceByTheirFields;
const
  Peaks: array[0..2] of TPeak =
    ((Channel: 1; Height: 3), (Channel: 2; Height: 8), (Channel: 3; Height: 5));
  Higher = {$IFDEF DELPHI_STAND_IN}'a.Height > b.Height ? a : b'
    {$ELSE}'a.field1 > b.field1 ? a : b'{$ENDIF};
var
  Top: TPeak;
begin
  NeedCompiler;
  Top := TGxBuffer<TPeak>.Upload(Gpu, Peaks).Reduce(Higher, Default(TPeak));
  AssertEquals(2, Top.Channel);
end;

procedure TAlgorithmTest.MatricesMultiply;
var
  A, X: TFloats;
  C: TGxPitchedBuffer<Single>;
begin
  NeedMathLibraries;
  A := TFloats.Upload(Gpu, [1, 2, 3, 4, 5, 6]);
  C := TGxPitchedBuffer<Single>.Allocate(Gpu, 2, 2);
  TGxBlas.Gemm(A.AsRegion(3, 2), A.AsRegion(3, 2), C, TGxTranspose.Second);
  SameFloats([14, 32, 32, 77], C.Region.ToArray);

  X := TFloats.Upload(Gpu, [0, 0]);
  TGxBlas.Gemv(C, A.Slice(0, 2), X);
  TGxBlas.Scal(0.5, X);
  TGxBlas.Axpy(-1, A.Slice(0, 2), X);
  TGxBlas.DotTo(A.Slice(0, 1), X, X);
  TGxBlas.Nrm2To(A.Slice(1, 1), A.Slice(2, 2));
  SameFloats([38 * 38 + 91 * 91, 5], A.Slice(0, 2).ToArray);
end;

procedure TAlgorithmTest.AnFftComesBack;
var
  Signal: TFloats;
  Spectrum: TGxBuffer<TGxFloat2>;
begin
  NeedMathLibraries;
  Signal := TFloats.Upload(Gpu, [1, 2, 3, 4]);
  Spectrum := TGxBuffer<TGxFloat2>.Allocate(Gpu, 3);
  TGxFft.Forward(Signal, Spectrum);
  SameFloats([10, 0, -2, 2, -2, 0], TGxView<TGxFloat2, Single>.OfBuffer(Spectrum).ToArray);
  TGxFft.Inverse(Spectrum, Signal, 0, False);
  SameFloats([4, 8, 12, 16], Signal.ToArray);
end;

procedure TAlgorithmTest.TensorsAndGroupsShareData;
var
  Numbers, Shared, Gathered: TInts;
begin
  Numbers := TInts.Upload(Gpu, [1, 2, 3, 4]);
  Shared := TInts.FromDLPack(Gpu, Numbers.ToDLPack);
  AssertEquals(Numbers.Address, Shared.Address);
  Same([2, 4], TGxRegion<Integer>.FromDLPack(Gpu, Shared.AsRegion(2, 2).Part(1, 0, 1, 2).ToDLPack).ToArray);

  Gathered := TInts.Allocate(Gpu, 4);
  TGxCommunicator.Join(Gpu, Default(TGxGroupId), 0, 1).AllGather(Shared, Gathered);
  Same([1, 2, 3, 4], Gathered.ToArray);
end;

initialization
  RegisterTest(TAlgorithmTest);

end.
