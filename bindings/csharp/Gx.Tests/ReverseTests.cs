namespace Gx.Tests;

/// <summary>The example of docs/testing-kernels.md.</summary>
public sealed class ReverseTests : IDisposable
{
    private const string Source = """
        __global__ void reverse(int* values) {
            __shared__ int tile[64];
            tile[threadIdx.x] = values[threadIdx.x];
            __syncthreads();
            values[threadIdx.x] = tile[63 - threadIdx.x];
        }
        """;

    // xUnit makes the class anew for each test, so each has a device of its own.
    private readonly GpuContext _cpu = GpuContext.Create("cpu:new");

    public ReverseTests()
    {
        _cpu.CpuChecks = CpuChecks.All;
        _cpu.CpuTimeout = TimeSpan.FromSeconds(30);
    }

    public void Dispose() => _cpu.Dispose();

    [Fact]
    public void ReversesABlock() => Assert.Equal(Enumerable.Range(0, 64).Reverse(), Reverse(Source));

    [Fact]
    public void NeedsItsBarrier()
    {
        var fault = Assert.Throws<GxFaultException>(() => Reverse(Source.Replace("__syncthreads();", "")));
        Assert.Contains("race", fault.Message);
    }

    private int[] Reverse(string source)
    {
        using GpuModule module = _cpu.Compile(source);
        int[] values = [.. Enumerable.Range(0, 64)];
        module["reverse"].Run(new Grid(1, 64), values);
        return values;
    }
}
