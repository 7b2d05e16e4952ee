using System.Diagnostics;
using static Gx.Bench.Workloads;

namespace Gx.Bench;

internal static class GxCases
{
    public static void Run()
    {
        using var gpu = GpuContext.Create("cuda:0");
        using GpuModule module = gpu.CompileFile(KernelFile);
        MeasureLaunches(gpu, module["saxpy"], module["saxpy_of"]);
        MeasureThreads(gpu, module["saxpy"]);
        MeasureCopies(gpu, module["saxpy"]);
        MeasureFields(module["bump_fields"]);
        Case.Measure(15, Allocations("gx C#", 20_000, () =>
        {
            using DeviceBuffer<float> buffer = gpu.Allocate<float>(AllocationLength);
            return buffer.Length;
        }));
        for (int round = 0; round < 15; round++)
        {
            TimeFirstResult("first result/gx C#, new context");
        }

        MeasureIdleness();
    }

    public static void TimeFirstResult() => TimeFirstResult("first result/gx C#, new process");

    private static void TimeFirstResult(string name)
    {
        using var gpu = GpuContext.Create("cuda:0");
        float[] ones = NewArray(1024, 1);
        long start = Stopwatch.GetTimestamp();
        using GpuModule module = gpu.CompileFile(KernelFile);
        using DeviceBuffer<float> x = gpu.Upload(ones);
        module["saxpy"].Launch(Grid.For(ones.Length), ones.Length, 2f, x, x);
        float[] result = x.ToArray();
        TimeSpan elapsed = Stopwatch.GetElapsedTime(start);
        if (result[^1] != 3 || !module.IsFromCache)
        {
            throw new InvalidDataException("The first result is wrong, or the cache was cold.");
        }

        Case.Report(name, elapsed.TotalSeconds);
    }

    private static void MeasureLaunches(GpuContext gpu, Kernel saxpy, Kernel saxpyOf)
    {
        const int PerGraph = 100;
        using DeviceBuffer<float> one = gpu.Upload([1f]);
        using DeviceBuffer<float> counter = gpu.Upload([0f]);
        using GpuStream stream = gpu.CreateStream();
        void Queue(Grid grid, int count)
        {
            for (int i = 0; i < count; i++)
            {
                saxpy.Launch(grid, 1, 1f, one, counter);
            }
        }

        var oneWarp = new Grid(1, 32);
        using GpuGraph graph = stream.Record(() => Queue(oneWarp.On(stream), PerGraph));
        void Launch(int count)
        {
            Queue(oneWarp, count);
            gpu.Synchronize();
        }

        void LaunchWithStruct(int count)
        {
            for (int i = 0; i < count; i++)
            {
                saxpyOf.Launch(oneWarp, new Operands(1, 1f, one, counter));
            }

            gpu.Synchronize();
        }

        void Replay(int count)
        {
            for (int i = 0; i < count / PerGraph; i++)
            {
                graph.Launch(stream);
            }

            stream.Synchronize();
        }

        float Read() => counter.ToArray()[0];
        var bare = new BareLauncher(gpu);
        void LaunchBare(int count) => bare.LaunchAndWait(count, one.Address, counter.Address);
        Case.Measure(
            LaunchRounds,
            Launches("launch/gx C#", Launch, Read),
            Launches("launch/gx C#, as a struct", LaunchWithStruct, Read),
            Launches("launch/driver from C#", LaunchBare, Read));
        Case.Measure(15, Launches("graph/gx C#", Replay, Read));
    }

    private static void MeasureThreads(GpuContext gpu, Kernel saxpy)
    {
        Case ThreadsOf(string who, Func<DeviceBuffer<float>, DeviceBuffer<float>, Action<int>> makeLauncher) =>
            ThreadedLaunches(who, () =>
            {
                DeviceBuffer<float> counter = gpu.Upload([0f]);
                return (makeLauncher(gpu.Upload([1f]), counter), () => counter.ToArray()[0]);
            });

        Action<int> ByGx(DeviceBuffer<float> one, DeviceBuffer<float> counter)
        {
            GpuStream stream = gpu.CreateStream();
            Grid grid = new Grid(1, 32).On(stream);
            return count =>
            {
                for (int i = 0; i < count; i++)
                {
                    saxpy.Launch(grid, 1, 1f, one, counter);
                }

                stream.Synchronize();
            };
        }

        Action<int> ByDriver(DeviceBuffer<float> one, DeviceBuffer<float> counter)
        {
            var bare = new BareLauncher(gpu);
            return count => bare.LaunchAndWait(count, one.Address, counter.Address);
        }

        Case.Measure(ThreadedRounds, ThreadsOf("gx C#", ByGx), ThreadsOf("driver from C#", ByDriver));
    }

    private static void MeasureCopies(GpuContext gpu, Kernel saxpy)
    {
        using DeviceBuffer<float> x = gpu.Allocate<float>(Length);
        using HostBuffer<float> pinned = gpu.AllocateHost<float>(Length);
        float[] array = NewArray();
        pinned.Span.Clear();
        using GpuStream stream = gpu.CreateStream();
        void Saxpy() => saxpy.Launch(Grid.For(Length), Length, 2f, x, x);
        Case.Measure(
            15,
            [
                .. Copies("gx C#", () => array, () => x.CopyFrom(array), Saxpy, () => x.CopyTo(array)),
                .. Copies(
                    "gx C#, by await",
                    () => array,
                    () => x.CopyFromAsync(array, stream).Wait(),
                    Saxpy,
                    () => x.CopyToAsync(array, stream).Wait()),
                .. Copies("gx C#, pinned", () => pinned.Span, () => x.CopyFrom(pinned), Saxpy, () => x.CopyTo(pinned)),
            ]);
    }

    private static void MeasureFields(Kernel bump)
    {
        const int FieldLength = 1 << 20;
        var fields = new Fields([.. Enumerable.Range(0, 13).Select(_ => NewArray(FieldLength))]);
        Case.Measure(15, new Case(
            "fields/gx C#",
            () => bump.Run(new Grid(FieldLength / 256, 256), fields),
            () => fields.Arrays[^1][^1] = 0,
            () => fields.Arrays[^1][^1] == 1));
    }

    private static void MeasureIdleness()
    {
        using var process = Process.GetCurrentProcess();
        Thread.Sleep(300);
        TimeSpan before = process.TotalProcessorTime;
        Thread.Sleep(1000);
        process.Refresh();
        Case.Report("idle/gx C#", (process.TotalProcessorTime - before).TotalSeconds);
    }

    private readonly record struct Operands(int N, float A, DeviceBuffer<float> X, DeviceBuffer<float> Y);

    private sealed record Fields(float[][] Arrays);
}
