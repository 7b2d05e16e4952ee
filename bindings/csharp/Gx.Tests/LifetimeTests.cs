using System.Runtime.CompilerServices;

namespace Gx.Tests;

public sealed class LifetimeTests : DeviceTest
{
    [Fact]
    public void UndisposedBuffersAreFreed()
    {
        long before = Live().Bytes;
        Abandon(() =>
        {
            DeviceBuffer<float>[] buffers = [.. Enumerable.Range(0, 100).Select(_ => Gpu.Allocate<float>(1024))];
            Assert.Equal(before + (100 * 4096), Live().Bytes);
            return buffers;
        });
        Assert.Equal(before, Live().Bytes);
    }

    [Fact]
    public void TheCollectorKnowsOfDeviceMemory() => Program.RunAlone(AbandonLargeBuffers);

    [Fact]
    public void UndisposedObjectsOfEveryKindAreReleased()
    {
        long before = Live().Handles;
        Abandon(MakeOneOfEach);
        Assert.Equal(before, Live().Handles);
    }

    [Fact]
    public void ASliceKeepsItsBufferFromTheCollector()
    {
        DeviceBuffer<int>? slice = null;
        Abandon(() =>
        {
            Abandon(() => slice = Gpu.Upload([1, 2, 3]).Slice(1));
            Assert.Equal([2, 3], slice!.ToArray());
            return slice = null;
        });
    }

    [Fact]
    public void TheContextMayBeDisposedFirst()
    {
        var gpu = GpuContext.Create();
        using var module = LoadKernels(gpu);
        using var buffer = gpu.Upload([1]);
        using var array = gpu.CreateArray<int>(1);
        gpu.Dispose();
        gpu.Dispose();

        module["add"].Launch(OneThread, buffer, 1, 10);
        array.CopyFrom(buffer);
        Assert.Equal([11], array.ToArray());
        Assert.Throws<ObjectDisposedException>(() => gpu.Allocate<int>(1));
    }

    [Fact]
    public void ABufferMayBeDisposedWhileItsKernelRuns()
    {
        using var stream = Gpu.CreateStream();
        var doomed = Gpu.Allocate<int>(1);
        Module["dawdle"].Launch(OneThread.On(stream), doomed, 500_000);
        doomed.Dispose();
        using var next = Gpu.Upload([7]);
        Gpu.Synchronize();
        Assert.Equal([7], next.ToArray());
    }

    [Fact]
    public void KernelsEndWithTheirModule()
    {
        GpuModule module = LoadKernels(Gpu);
        Kernel kernel = module["fault"];
        module.Dispose();
        Assert.Throws<ObjectDisposedException>(() => kernel.Launch(OneThread));
        Assert.Throws<ObjectDisposedException>(() => module["fault"]);
        Assert.Equal("fault", kernel.Signature.Name);
    }

    [Fact]
    public async Task ATimerThreadReadsWithNoExtraCall()
    {
        using var buffer = Gpu.Upload([4, 2]);
        var read = new TaskCompletionSource<int[]>();
        await using var timer = new Timer(_ => read.SetResult(buffer.ToArray()), null, 1, Timeout.Infinite);
        int[] result = await read.Task;
        Assert.Equal([4, 2], result);
    }

    [Fact]
    public async Task EightThreadsShareObjectsUnderConstantCollection()
    {
        var shared = new DeviceBuffer<int>?[4];
        Task workers = Task.WhenAll(Enumerable.Range(0, 8).Select(seed =>
            Task.Factory.StartNew(() => Churn(new Random(seed), shared), TaskCreationOptions.LongRunning)));
        while (!workers.IsCompleted)
        {
            GC.Collect();
            await Task.Delay(1, TestContext.Current.CancellationToken);
        }

        await workers;
        Array.ForEach(shared, buffer => buffer?.Dispose());
        Gpu.Synchronize();
        Collect();
    }

    [Fact]
    public void ExitWithLiveObjectsAndWorkInFlightIsClean() => Program.RunAlone(LeaveWorkInFlight);

    // Too few managed bytes are made here to cause a collection by themselves.
    private static void AbandonLargeBuffers()
    {
        const long Size = 32 << 20;
        int collections = GC.CollectionCount(2);
        for (int turn = 0; turn < 20; turn++)
        {
            Gpu.Allocate<byte>(Size).Dispose();
        }

        Assert.InRange(GC.CollectionCount(2) - collections, 0, 3);

        long abandoned = 0;
        for (collections = GC.CollectionCount(2); GC.CollectionCount(2) == collections; abandoned += Size)
        {
            Assert.InRange(abandoned, 0, 2L << 30);
            Discard(() => Gpu.Allocate<byte>(Size));
        }
    }

    private static void LeaveWorkInFlight()
    {
        MakeOneOfEach();
        GpuStream stream = Gpu.CreateStream();
        DeviceBuffer<int> value = Gpu.Allocate<int>(1);
        Module["dawdle"].Launch(OneThread.On(stream), value, 2_000_000);
        _ = value.CopyToAsync(new int[1], stream);
    }

    private static void Churn(Random random, DeviceBuffer<int>?[] shared)
    {
        for (int round = 0; round < 100; round++)
        {
            int length = random.Next(1, 2000);
            int[] values = new int[length];
            DeviceBuffer<int> mine = Gpu.Upload(values);
            Module["add"].Launch(Grid.For(length), mine, length, round);
            Module["add"].Run(Grid.For(length), values, length, round);
            Assert.Equal((round, round), (values[0], values[^1]));
            Assert.True(values.AsSpan().SequenceEqual(mine.ToArray()));

            // What this displaces is disposed or left to the collector, perhaps while another thread uses it.
            DeviceBuffer<int>? displaced = Interlocked.Exchange(ref shared[random.Next(shared.Length)], mine);
            if (random.Next(2) == 0)
            {
                displaced?.Dispose();
            }

            Exception? error = Record.Exception(() => shared[random.Next(shared.Length)]?.ToArray());
            Assert.True(error is null or ObjectDisposedException or GxArgumentException, error?.ToString());
        }
    }

    private static object[] MakeOneOfEach()
    {
        var gpu = GpuContext.Create();
        GpuModule module = LoadKernels(gpu);
        GpuStream stream = gpu.CreateStream();
        DeviceBuffer<int> buffer = gpu.Upload([0]);
        TexelArray<float> array = gpu.CreateArray<float>(2, 2);
        return
        [
            gpu.CreateEvent(), gpu.AllocateHost<int>(1), gpu.AllocatePitched<int>(2, 2), array.CreateTexture(),
            array.CreateSurface(), module["add"].Mirror(0, new int[1]), module.GetSymbol<int>("calls"),
            stream.Record(() => module["add"].Launch(OneThread.On(stream), buffer, 1, 1)),
        ];
    }

    private static void Abandon(Func<object?> make)
    {
        Discard(make);
        Collect();
    }

    // A frame of its own, so that no stale stack slot keeps the result alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Discard(Func<object?> make) => make();
}
