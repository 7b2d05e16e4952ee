unit AlgorithmTests;

{$MODE DELPHI}

interface

implementation

uses
  testregistry, Gx, Support;

type
  TAlgorithmTest = class(TDeviceTest)
  published
    procedure NumbersNeedNoExpression;
    procedure ExpressionsTakeInputsAndNamedValues;
    procedure RecordsReduceByTheirFieldsPlaces;
    procedure OnlyBuffersAreBuffers;
  end;

  TPeak = packed record
    Channel: Byte;
    Height: Single;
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

procedure TAlgorithmTest.RecordsReduceByTheirFieldsPlaces;
const
  Peaks: array[0..2] of TPeak =
    ((Channel: 1; Height: 3), (Channel: 2; Height: 8), (Channel: 3; Height: 5));
var
  Top: TPeak;
begin
  NeedCompiler;
  Top := TGxBuffer<TPeak>.Upload(Gpu, Peaks).Reduce('a.field1 > b.field1 ? a : b', Default(TPeak));
  AssertEquals(2, Top.Channel);
end;

procedure TAlgorithmTest.OnlyBuffersAreBuffers;
begin
  try
    TInts.Upload(Gpu, [2, 1]).SortWith(5);
    Accepted;
  except
    Refused(EGxMismatchError, ['takes a buffer']);
  end;
end;

initialization
  RegisterTest(TAlgorithmTest);

end.
