unit LimitTests;

{$MODE DELPHI}

interface

implementation

uses
  testregistry, Gx, Support;

type
  TLimitTest = class(TDeviceTest)
  published
    procedure ARaisedStackAllowsDeepRecursion;
    procedure ACoveringGridIsWholeClusters;
  end;

procedure TLimitTest.ARaisedStackAllowsDeepRecursion;
var
  Before: Int64;
  Depth: TArray<Integer>;
begin
  Before := Gpu.Limit(TGxLimit.Stack);
  Gpu.SetLimit(TGxLimit.Stack, 40960);
  AssertEquals(40960, Gpu.Limit(TGxLimit.Stack));
  Depth := [0];
  Kernels['recurse'].Run(One, [200, Depth]);
  Gpu.SetLimit(TGxLimit.Stack, Before);
  Same([200], Depth);
end;

procedure TLimitTest.ACoveringGridIsWholeClusters;
var
  Threads: TArray<Integer>;
begin
  if Gpu.Info.IsGpu and (Gpu.Info.Architecture < 90) then
    Ignore('Clusters need compute capability 9.0.');
  Threads := [0];
  Kernels['add'].Run(GxGrid(700).WithBlock(256).WithCluster(4), [Threads, 1]);
  Same([1024], Threads);
end;

initialization
  RegisterTest(TLimitTest);

end.
