using ILGPU;
using ILGPU.Algorithms;
using ILGPU.Algorithms.RadixSortOperations;
using ILGPU.Algorithms.ScanReduceOperations;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;

namespace Gx.Bench;

/// <summary>The algorithms that ILGPU has too. Each time is one call and the wait for it.</summary>
internal static class AlgorithmCases
{
    private const int Rounds = 9;
    private static readonly int[] s_lengths = [4 << 10, 1 << 20, 64 << 20];

    public static void RunGx()
    {
        using var gpu = GpuContext.Create("cuda:0");
        foreach (int length in s_lengths)
        {
            float[] numbers = RandomNumbers(length);
            using DeviceBuffer<float> original = gpu.Upload(numbers);
            using DeviceBuffer<float> x = gpu.Allocate<float>(length);
            using DeviceBuffer<float> y = gpu.Allocate<float>(length);
            Measure(
                "gx C#",
                numbers,
                new Library(
                    Reset: () => x.CopyFrom(original),
                    Wait: gpu.Synchronize,
                    LastOfX: () => x.Slice(length - 1).ToArray()[0],
                    LastOfY: () => y.Slice(length - 1).ToArray()[0],
                    Map: () => y.MapFrom("sqrtf(x)", [x]),
                    Sum: () => x.SumTo(y.Slice(length - 1)),
                    Scan: () => x.ScanTo(y),
                    Sort: () => x.Sort()));
        }
    }

    public static void RunIlgpu()
    {
        using var context = Context.Create(builder => builder.Cuda().EnableAlgorithms().Optimize(OptimizationLevel.O2));
        using CudaAccelerator gpu = context.CreateCudaAccelerator(0);
        AcceleratorStream stream = gpu.DefaultStream;
        var map = gpu.CreateTransformer<float, SquareRoot>();
        var sum = gpu.CreateReduction<float, Stride1D.Dense, AddFloat>();
        var scan = gpu.CreateScan<float, Stride1D.Dense, Stride1D.Dense, AddFloat>(ScanKind.Inclusive);
        var sort = gpu.CreateRadixSort<float, Stride1D.Dense, AscendingFloat>();
        foreach (int length in s_lengths)
        {
            float[] numbers = RandomNumbers(length);
            using var original = gpu.Allocate1D(numbers);
            using var x = gpu.Allocate1D<float>(length);
            using var y = gpu.Allocate1D<float>(length);
            using var forScan = gpu.Allocate1D<int>(gpu.ComputeScanTempStorageSize<float>(length));
            using var forSort = gpu.Allocate1D<int>(gpu.ComputeRadixSortTempStorageSize<float, AscendingFloat>(length));
            Measure(
                "ILGPU",
                numbers,
                new Library(
                    Reset: () => x.CopyFrom(original),
                    Wait: gpu.Synchronize,
                    LastOfX: () => x.View.SubView(length - 1, 1).GetAsArray1D()[0],
                    LastOfY: () => y.View.SubView(length - 1, 1).GetAsArray1D()[0],
                    Map: () => map(stream, x.View, y.View, default),
                    Sum: () => sum(stream, x.View, y.View.SubView(length - 1, 1)),
                    Scan: () => scan(stream, x.View, y.View, forScan.View),
                    Sort: () => sort(stream, x.View, forSort.View)));
        }
    }

    private static float[] RandomNumbers(int length)
    {
        var random = new Random(1);
        return [.. Enumerable.Range(0, length).Select(_ => random.NextSingle())];
    }

    private static void Measure(string who, float[] numbers, Library library)
    {
        Case Timed(string work, Action call, Func<float> found, double expected) => new(
            $"{work} {numbers.Length}/{who}",
            call + library.Wait,
            library.Reset + library.Wait,
            () => Math.Abs(found() - expected) <= 1e-3 * expected);

        double total = numbers.Sum(number => (double)number);
        Case.Measure(
            Rounds,
            Timed("map", library.Map, library.LastOfY, Math.Sqrt(numbers[^1])),
            Timed("sum", library.Sum, library.LastOfY, total),
            Timed("scan", library.Scan, library.LastOfY, total),
            Timed("sort", library.Sort, library.LastOfX, numbers.Max()));
    }

    private sealed record Library(
        Action Reset, Action Wait, Func<float> LastOfX, Func<float> LastOfY, Action Map, Action Sum, Action Scan, Action Sort);
}

/// <summary>Public, since ILGPU's generated code must reach it.</summary>
public readonly struct SquareRoot : ITransformer<float, float>
{
    /// <inheritdoc/>
    public float Transform(float value) => XMath.Sqrt(value);
}
