namespace Gx.Tests;

public sealed class CpuCheckTests
{
    [Fact]
    public void TheChecksAreSetAndRead()
    {
        using var cpu = GpuContext.Create("cpu:new");
        cpu.CpuChecks = CpuChecks.All & ~CpuChecks.WarpSynchronous;
        Assert.Equal(61, (int)cpu.CpuChecks);
        Assert.Throws<GxArgumentException>(() => cpu.CpuChecks = (CpuChecks)64);
    }

    [Fact]
    public void AnOverrunPastASliceNamesTheArgument()
    {
        using var cpu = GpuContext.Create("cpu:new");
        cpu.CpuChecks = CpuChecks.Overruns;
        using GpuModule module = cpu.Compile("__global__ void clear(int* part) { part[threadIdx.x] = 0; }");
        using DeviceBuffer<int> whole = cpu.Upload(new int[8]);
        module["clear"].Launch(new Grid(1, 5), whole.Slice(0, 4));
        Assert.Contains("argument 1 'part'", Assert.Throws<GxFaultException>(cpu.Synchronize).Message);
    }

    [Fact]
    public void ATimeoutIsRoundedUpAndEndsAnEndlessKernel()
    {
        using var cpu = GpuContext.Create("cpu:new");
        Assert.Throws<ArgumentOutOfRangeException>(() => cpu.CpuTimeout = TimeSpan.FromSeconds(-1));
        cpu.CpuTimeout = Timeout.InfiniteTimeSpan;
        Assert.Equal(TimeSpan.Zero, cpu.CpuTimeout);
        cpu.CpuTimeout = TimeSpan.FromTicks(1);
        Assert.Equal(TimeSpan.FromMilliseconds(1), cpu.CpuTimeout);

        using GpuModule module = cpu.Compile("__global__ void spin(volatile int* flag) { while (*flag == 0) {} }");
        var fault = Assert.Throws<GxFaultException>(() => module["spin"].Run(new Grid(1, 1), new int[1]));
        Assert.Contains("timed out", fault.Message);
    }
}
