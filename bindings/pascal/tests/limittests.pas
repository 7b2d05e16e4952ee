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
    procedure APrivateDeviceFindsARace;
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

procedure TLimitTest.APrivateDeviceFindsARace;
const
  Some = [TGxCpuCheck.Races, TGxCpuCheck.Barriers];
var
  Cpu: IGxContext;
  Values: TArray<Integer>;
begin
  NeedCompiler;
  Cpu := TGx.Open('cpu:new');
  Cpu.SetCpuChecks(GxAllCpuChecks);
  AssertTrue(TGxCpuCheck.Overruns in Cpu.CpuChecks);
  Cpu.SetCpuChecks(Some);
  AssertTrue(Cpu.CpuChecks = Some);
  Cpu.SetCpuTimeout(30000);
  AssertEquals(30000, Int64(Cpu.CpuTimeout));
  Values := [0];
  try
    Cpu.Compile('__global__ void count(int* n) { *n += 1; }')['count'].Run(GxBlocks(2, 1), [Values]);
    Fail('The race was not found.');
  except
    on Fault: EGxFaultError do
      AssertTrue(Fault.Message, Pos('has a race', Fault.Message) > 0);
  end;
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
