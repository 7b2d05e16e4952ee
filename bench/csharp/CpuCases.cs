using ILGPU;
using ILGPU.Runtime;
using ILGPU.Runtime.CPU;
using static Gx.Bench.Workloads;

namespace Gx.Bench;

/// <summary>gx's CPU device beside ILGPU's CPU accelerator, at sizes that the slower finishes.</summary>
internal static class CpuCases
{
    private const int SaxpyLength = 1 << 20;
    private const int Side = 128;
    private const int Tile = 16;

    public static void Run()
    {
        MeasureGx();
        MeasureIlgpu();
    }

    private static void MeasureGx()
    {
        using var cpu = GpuContext.Create("cpu");
        using GpuModule module = cpu.CompileFile(KernelFile);
        using DeviceBuffer<float> ones = cpu.Upload(NewArray(SaxpyLength, 1));
        using DeviceBuffer<float> result = cpu.Allocate<float>(SaxpyLength);
        Action wait = cpu.Synchronize;
        var tiles = new Grid((Side / Tile, Side / Tile), (Tile, Tile));
        Measure(
            "gx C#",
            (() => module["saxpy"].Launch(Grid.For(SaxpyLength), SaxpyLength, 2f, ones, result)) + wait,
            (() => module["multiply"].Launch(tiles, Side, ones, ones, result)) + wait,
            (() => result.Fill(0)) + wait,
            result.ToArray);
    }

    private static void MeasureIlgpu()
    {
        // Its default device has groups too small for a tile.
        var withLargeGroups = new CPUDevice(32, Tile * Tile / 32, 1);
        using var context = Context.Create(builder => builder.CPU(CPUDevice.Default).CPU(withLargeGroups));
        using Accelerator usual = CPUDevice.Default.CreateCPUAccelerator(context, CPUAcceleratorMode.Parallel);
        using Accelerator large = withLargeGroups.CreateCPUAccelerator(context, CPUAcceleratorMode.Parallel);
        var saxpy = usual.LoadAutoGroupedStreamKernel<Index1D, float, ArrayView<float>, ArrayView<float>>(IlgpuCases.Saxpy);
        var multiply = large.LoadStreamKernel<int, ArrayView<float>, ArrayView<float>, ArrayView<float>>(Multiply);
        using var ones = usual.Allocate1D(NewArray(SaxpyLength, 1));
        using var result = usual.Allocate1D<float>(SaxpyLength);
        KernelConfig tiles = (new Index2D(Side / Tile, Side / Tile), new Index2D(Tile, Tile));
        Measure(
            "ILGPU",
            (() => saxpy(SaxpyLength, 2f, ones.View, result.View)) + (Action)usual.Synchronize,
            (() => multiply(tiles, Side, ones.View, ones.View, result.View)) + (Action)large.Synchronize,
            result.MemSetToZero,
            result.GetAsArray1D);
    }

    private static void Measure(string who, Action saxpy, Action multiply, Action clear, Func<float[]> read) =>
        Case.Measure(
            3,
            new($"cpu small saxpy/{who}", saxpy, clear, () => read().All(value => value == 2)),
            new($"cpu product/{who}", multiply, clear, () => read().Take(Side * Side).All(value => value == Side)));

    private static void Multiply(int n, ArrayView<float> a, ArrayView<float> b, ArrayView<float> c)
    {
        ArrayView<float> left = SharedMemory.Allocate<float>(Tile * Tile);
        ArrayView<float> right = SharedMemory.Allocate<float>(Tile * Tile);
        (int x, int y) = (Group.IdxX, Group.IdxY);
        int column = (ILGPU.Grid.IdxX * Tile) + x;
        int row = (ILGPU.Grid.IdxY * Tile) + y;
        float sum = 0;
        for (int start = 0; start < n; start += Tile)
        {
            left[(y * Tile) + x] = a[(row * n) + start + x];
            right[(y * Tile) + x] = b[((start + y) * n) + column];
            Group.Barrier();
            for (int k = 0; k < Tile; k++)
            {
                sum += left[(y * Tile) + k] * right[(k * Tile) + x];
            }

            Group.Barrier();
        }

        c[(row * n) + column] = sum;
    }
}
