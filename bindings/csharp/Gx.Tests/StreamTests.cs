namespace Gx.Tests;

public sealed class StreamTests : DeviceTest
{
    [Fact]
    public void PlainCallsComeAfterALoan()
    {
        using var stream = Gpu.CreateStream();
        using var value = Gpu.Upload([0]);
        using (StreamLoan loan = stream.Lend())
        {
            using var borrowed = Gpu.BorrowStream(loan.NativeHandle);
            Module["dawdle"].Launch(OneThread.On(borrowed), value, 200_000);
        }

        int[] seenAtOnce = value.ToArray();
        Gpu.Synchronize();
        Assert.NotEqual([0], seenAtOnce);
        Assert.Equal(value.ToArray(), seenAtOnce);
    }

    private const int SlowSteps = 200_000;

    [Fact]
    public async Task AnAwaitedCopyKeepsItsArrayThroughACollection()
    {
        using var stream = Gpu.CreateStream(priority: -1);
        using var buffer = Gpu.Allocate<int>(1000);
        int[] result = new int[1000];
        Module["dawdle"].Launch(OneThread.On(stream), buffer, SlowSteps);
        Task upload = buffer.CopyFromAsync(Enumerable.Range(0, 1000).ToArray(), stream);
        Task download = buffer.CopyToAsync(result, stream);
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        await Task.WhenAll(upload, download);
        Assert.Equal(Enumerable.Range(0, 1000), result);
    }

    [Fact]
    public async Task EventsOrderAndTimeStreams()
    {
        using GpuStream first = Gpu.CreateStream(), second = Gpu.CreateStream();
        using GpuEvent start = Gpu.CreateEvent(), stop = Gpu.CreateEvent();
        using var value = Gpu.Upload([0]);
        start.Record(first);
        Module["dawdle"].Launch(OneThread.On(first), value, SlowSteps);
        stop.Record(first);
        second.WaitFor(stop);
        Module["add"].Launch(OneThread.On(second), value, 1, 10);

        await stop;
        Assert.True(stop.IsDone);
        await second;
        Assert.Equal([11], value.ToArray());
        Assert.InRange(stop.ElapsedSince(start), TimeSpan.FromMicroseconds(50), TimeSpan.FromSeconds(30));
    }

    [Fact]
    public void ABorrowedStreamIsTheSameQueue()
    {
        using var owner = Gpu.CreateStream();
        using var value = Gpu.Upload([0]);
        using (GpuStream borrowed = Gpu.BorrowStream(owner.NativeHandle))
        {
            Module["dawdle"].Launch(OneThread.On(borrowed), value, SlowSteps);
        }

        owner.Synchronize();
        Assert.True(owner.IsDone);
        Assert.Equal([1], value.ToArray());
    }

    [Fact]
    public async Task TheDefaultStreamIsTheContexts()
    {
        using var value = Gpu.AllocateHost<int>(1, HostMemoryKind.Mapped);
        Gpu.DefaultStream.Dispose();
        Module["dawdle"].Launch(OneThread, value, SlowSteps);
        await Gpu.DefaultStream;
        Assert.Equal(1, value.Span[0]);
    }

    [Fact]
    public void AGraphReplaysCopiesAndLaunchesWithNewArguments()
    {
        using var stream = Gpu.CreateStream();
        using var host = Gpu.AllocateHost<int>(2);
        using var device = Gpu.Allocate<int>(2);
        host.Span.Clear();
        using GpuGraph graph = stream.Record(() =>
        {
            device.CopyFrom(host, stream);
            Module["add"].Launch(Grid.For(2).On(stream), device, 2, 1);
            Module["add"].Launch(Grid.For(2).On(stream), device, 1, 10);
            device.CopyTo(host, stream);
        });
        Assert.Equal(2, graph.LaunchCount);

        graph.Launch(stream);
        graph.SetArguments(1, device, 2, 100);
        Refused<GxMismatchException>(() => graph.SetArguments(1, device, 2, 0.5), "'amount'");
        graph.Launch(stream);
        stream.Synchronize();
        Assert.Equal([112, 102], host.Span.ToArray());
    }

    [Fact]
    public void AGraphKeepsItsMemoryAlive()
    {
        using var stream = Gpu.CreateStream();
        using var result = Gpu.Allocate<int>(1);
        var source = Gpu.Upload([5]);
        using GpuGraph graph = stream.Record(() => result.CopyFrom(source, stream));
        source.Dispose();
        using var usurper = Gpu.Upload([6]);
        graph.Launch();
        Assert.Equal([5], result.ToArray());
    }

    [Fact]
    public void WhatCannotBeRecordedIsRefusedAndTheStreamRecovers()
    {
        using var stream = Gpu.CreateStream();
        using var value = Gpu.Upload([0]);
        Refused<GxStateException>(() => stream.Record(stream.Synchronize), "record");
        Refused<GxStateException>(() => stream.Record(() => stream.SynchronizeAsync()), "record");
        Refused<GxStateException>(() => stream.Record(() => value.CopyToAsync(new int[1], stream)), "HostBuffer");
        value.Fill(3, stream);
        stream.Synchronize();
        Assert.Equal([3], value.ToArray());
    }

    [Fact]
    public void FiftyAwaitsNeedNoThreadsAndAFaultEndsItsTask() => Program.RunAlone(AwaitFiftyStreams);

    private static void AwaitFiftyStreams()
    {
        Assert.True(ThreadPool.SetMinThreads(2, 2) && ThreadPool.SetMaxThreads(2, 2));
        using var results = Gpu.Allocate<int>(50);
        static bool AllEnd(Task[] tasks) =>
            SpinWait.SpinUntil(() => tasks.All(task => task.IsCompleted), TimeSpan.FromSeconds(30));

        Task Start(Action<Grid> launch)
        {
            using var stream = Gpu.CreateStream();
            launch(OneThread.On(stream));
            return stream.SynchronizeAsync();
        }

        Task Dawdle(int i) => Start(grid => Module["dawdle"].Launch(grid, results.Slice(i), SlowSteps));
        Task[] StartSlow() => [.. Enumerable.Range(0, 50).Select(Dawdle)];

        // Both pool threads are taken for the whole time, so the tasks must end without one.
        using var release = new ManualResetEventSlim();
        Task[] hogs = [Task.Run(release.Wait), Task.Run(release.Wait)];
        Task[] slow = StartSlow();
        Assert.True(AllEnd(slow));
        release.Set();
        Task.WaitAll([.. hogs, .. slow]);
        Assert.Equal(Enumerable.Repeat(1, 50), results.ToArray());

        Task[] bystanders = StartSlow();
        Task faulty = Task.Run(() => Start(grid => Module["fault"].Launch(grid)));
        Assert.Throws<GxFaultException>(() => faulty.GetAwaiter().GetResult());
        Assert.True(AllEnd(bystanders));
        Assert.All(bystanders, task => Assert.True(task.Exception?.InnerException is null or GxFaultException));
    }
}
