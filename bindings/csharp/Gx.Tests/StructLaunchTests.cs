using System.Runtime.CompilerServices;

namespace Gx.Tests;

/// <summary>Launches with structs that hold buffers, which are read where they lie.</summary>
public sealed class StructLaunchTests : DeviceTest
{
    private const string Source = """
        struct Range { const float* values; short count; };
        struct Work { bool negate; Range range; double scale; float2 bias; int taps[3]; const int* extra; double* out; };
        __global__ void total(Work work) {
            double sum = work.bias.x + work.bias.y + work.taps[0] + work.taps[2] + (work.extra ? *work.extra : 0);
            for (int i = 0; i < work.range.count; ++i) sum += work.scale * work.range.values[i];
            *work.out += work.negate ? -sum : sum;
        }
        __global__ void both(Range first, Range second, float* out) {
            *out = first.values[first.count - 1] - second.values[second.count - 1];
        }
        """;

    [Fact]
    public void EveryKindOfFieldArrivesAndNothingIsAllocated()
    {
        using GpuModule module = Gpu.Compile(Source);
        using var values = Gpu.Upload([1f, 2f, 4f]);
        using var extra = Gpu.Upload([1000]);
        using var sum = Gpu.Upload([0.0]);
        Taps taps = default;
        (taps[0], taps[1], taps[2]) = (100, -1, 200);
        var work = new Work(sum, true, 2, new Range(3, values), null, new Float2(10, 20), taps);
        Kernel total = module["total"];

        total.Launch(OneThread, work);
        Assert.Equal([-344.0], sum.ToArray());

        work = work with { Negate = false, Extra = extra };
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 100; i++)
        {
            total.Launch(OneThread, work);
        }

        Assert.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Assert.Equal([(100 * 1344.0) - 344], sum.ToArray());
    }

    [Fact]
    public void TwoOfOneTypeAndATupleKeepTheirOwnFields()
    {
        using GpuModule module = Gpu.Compile(Source);
        using var first = Gpu.Upload([1f, 9f]);
        using var second = Gpu.Upload([2f]);
        using var result = Gpu.Allocate<float>(1);
        module["both"].Launch(OneThread, new Range(2, first), new Range(1, second), result);
        Assert.Equal([7f], result.ToArray());
        module["both"].Launch(OneThread, (second, (short)1), new Range(2, first), result);
        Assert.Equal([-7f], result.ToArray());
    }

    [Fact]
    public void AFieldOfAnotherKindIsStillDescribed()
    {
        using GpuModule module = Gpu.Compile(Source);
        using var values = Gpu.Upload([5f]);
        using var result = Gpu.Allocate<float>(1);
        Range? present = new Range(1, values);
        module["both"].Launch(OneThread, new Loose(values, 1), present, result);
        Assert.Equal([0f], result.ToArray());
    }

    [Fact]
    public void MistakesAreNamedAsInAnyLaunch()
    {
        using GpuModule module = Gpu.Compile(Source);
        using var integers = Gpu.Upload([1]);
        using var result = Gpu.Allocate<float>(1);
        var wrong = new Range(1, integers);
        var error = Assert.Throws<GxMismatchException>(() => module["both"].Launch(OneThread, wrong, wrong, result));
        Assert.Contains("first.values", error.Message, StringComparison.Ordinal);

        var disposed = Gpu.Upload([1f]);
        disposed.Dispose();
        var stale = new Range(1, disposed);
        Assert.Throws<ObjectDisposedException>(() => module["both"].Launch(OneThread, stale, stale, result));
    }

    // In another order than the kernel's, and the runtime puts the references first.
    private readonly record struct Work(
        DeviceBuffer<double> Out, bool Negate, double Scale, Range Range, DeviceBuffer<int>? Extra, Float2 Bias, Taps Taps);

    private readonly record struct Range(short Count, GpuBuffer Values);

    private readonly record struct Loose(object Values, short Count);

    [InlineArray(3)]
    private struct Taps
    {
        private int _first;
    }
}
