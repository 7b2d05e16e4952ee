using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Gx.Tests;

public sealed class AsyncTests : DeviceTest
{
    private static readonly TimeSpan s_patience = TimeSpan.FromSeconds(60);

    private static Kernel Add => Module["add"];

    [Fact]
    public async Task ARunKeepsItsDataThroughACollectionAndBringsItBack()
    {
        using var stream = Gpu.CreateStream();
        using var gate = new Gate(Gpu, Module, stream);
        var account = new Account { Amounts = [1, 2, 3], N = 3 };
        int[] values = [1, 2];
        Task settled = Module["settle"].RunAsync(OneThread.On(stream), account);
        Task added = Add.RunAsync(Grid.For(2).On(stream), values, 2, 10);
        Compact();
        Assert.True(gate.IsHolding && !settled.IsCompleted && !added.IsCompleted);

        gate.Open();
        await Task.WhenAll(settled, added);
        Assert.Equal(new Tally(6, new Particle(3, 0.5f)), account.Tally);
        Assert.Equal([11, 12], values);
    }

    [Fact]
    public async Task ACancelledRunLetsGoAtOnceAndCopiesNothingBack()
    {
        using var stream = Gpu.CreateStream();
        using var gate = new Gate(Gpu, Module, stream);
        using var cancel = new CancellationTokenSource();
        using var memory = new WatchedMemory(2);
        Grid grid = OneThread.On(stream);
        var account = new Account { Amounts = [5], N = 1 };
        Task[] runs =
        [
            Add.RunAsync(grid, cancel.Token, memory.Memory, 1, 10),
            Add.RunAsync(grid, memory.Memory, 1, 10, cancel.Token),
            Add.RunAsync(grid, [memory.Memory, 1, 10], cancel.Token),
            Module["settle"].RunAsync(grid, account, cancel.Token),
            Module["settle"].RunAsync(grid, cancel.Token, account),
        ];
        Assert.Equal(3, memory.Pins);

        await cancel.CancelAsync();
        Assert.All(runs, run => Assert.True(run.IsCanceled));
        Assert.Equal(cancel.Token, (await Assert.ThrowsAsync<TaskCanceledException>(() => runs[0])).CancellationToken);
        Assert.True(gate.IsHolding && memory.Pins == 0);

        gate.Open();
        await Add.RunAsync(grid, new int[1], 1, 1);
        Assert.Equal([0, 0], memory.GetSpan().ToArray());
        Assert.Equal(default, account.Tally);
    }

    [Fact]
    public async Task ACancelledCopyKeepsItsMemoryPinnedUntilTheDeviceIsDone()
    {
        using var stream = Gpu.CreateStream();
        using var buffer = Gpu.Upload([7, 8]);
        using var rows = Gpu.Upload(new[,] { { 0 }, { 0 } });
        using var marker = Gpu.CreateEvent();
        using var cancel = new CancellationTokenSource();
        using var memory = new WatchedMemory(2);
        using var gate = new Gate(Gpu, Module, stream);
        marker.Record(stream);
        WeakReference forgotten = StartForgottenDownload(buffer, stream, cancel.Token);
        Task[] waits =
        [
            buffer.CopyToAsync(memory.Memory, stream, cancel.Token),
            buffer.CopyFromAsync(memory.Memory, stream, cancel.Token),
            stream.SynchronizeAsync(cancel.Token),
            marker.SynchronizeAsync(cancel.Token),
        ];
        await cancel.CancelAsync();
        Assert.All(waits, wait => Assert.True(wait.IsCanceled));
        Assert.True(rows.CopyToAsync(memory.Memory, stream, cancel.Token).IsCanceled);
        Compact();
        Assert.True(gate.IsHolding && memory.Pins == 2 && forgotten.IsAlive);

        gate.Open();
        await stream;
        Compact();
        Assert.True(memory.Pins == 0 && !forgotten.IsAlive);
        Assert.Equal([7, 8], memory.GetSpan().ToArray());
    }

    [Fact]
    public async Task ARunThatRacesItsTokenIsWholeOrNothing()
    {
        using var stream = Gpu.CreateStream();
        var outcomes = new List<(Task Run, int[] Values)>();
        for (int round = 0; round < 300; round++)
        {
            using var cancel = new CancellationTokenSource();
            int[] values = new int[64];
            outcomes.Add((Add.RunAsync(Grid.For(64).On(stream), cancel.Token, values, 64, 1), values));
            stream.Synchronize();
            Thread.SpinWait(round * 10);
            await cancel.CancelAsync();
        }

        await Add.RunAsync(OneThread.On(stream), new int[1], 1, 1);
        Assert.All(outcomes, each => Assert.Equal(each.Run.IsCanceled ? 0 : 64, each.Values.Sum()));
        Assert.All(outcomes, each => Assert.True(each.Run.IsCanceled || each.Run.IsCompletedSuccessfully));
    }

    [Fact]
    public async Task ATokenThatIsCancelledAlreadyStartsNothingAndAWrongArgumentThrowsAtOnce()
    {
        var cancelled = new CancellationToken(canceled: true);
        using var value = Gpu.Upload([0]);
        using var memory = new WatchedMemory(1);
        Assert.True(Add.RunAsync(OneThread, cancelled, value, 1, 1).IsCanceled);
        Assert.True(Gpu.CompileAsync("oops", null, cancelled).IsCanceled);
        Refused<GxMismatchException>(() => Add.RunAsync(OneThread, memory.Memory, 1, 0.5), "'amount'");
        await Gpu.DefaultStream;
        Assert.Equal((0, 0), (value.ToArray()[0], memory.Pins));
    }

    [Fact]
    public async Task ALongLivedTokenKeepsNoRun()
    {
        using var lifetime = new CancellationTokenSource();
        WeakReference values = StartForgottenRun(lifetime.Token);
        await Add.RunAsync(OneThread, new int[1], 1, 1);
        Compact();
        Assert.False(values.IsAlive);
    }

    [Fact]
    public async Task ACompileGivesItsModuleOrItsMessages()
    {
        var options = new CompileOptions { Defines = { "N=7" } };
        Task<GpuModule> good = Gpu.CompileFileAsync(WriteFile("é.cu", "__global__ void k(int* x) { *x = N; }"), options);
        options.Defines.Clear();
        using GpuModule module = await good;
        var x = new HostVariable<int>();
        await module["k"].RunAsync(OneThread, x);
        Assert.Equal(7, x.Value);

        var error = await Assert.ThrowsAsync<GxCompileException>(() => Gpu.CompileAsync("\n__global__ void k() { oops; }"));
        Assert.Contains("source.cu(2)", error.Message);
        await Assert.ThrowsAsync<GxIOException>(() => Gpu.CompileFileAsync(TemporaryPath("absent.cu")));
    }

    [Fact]
    public void ACancelledCompileReleasesItsModule() => Program.RunAlone(CancelCompiles);

    [Fact]
    public void RunsAndCompilesNeedNoPoolThreadAndAFaultEndsItsTask() => Program.RunAlone(WorkWithAFullPool);

    private static void CancelCompiles()
    {
        var gpu = GpuContext.Create("cpu");
        using var cancel = new CancellationTokenSource();

        // A warning reaches its handler on the compiling thread, which makes that a gate.
        using ManualResetEventSlim isCompiled = new(), mayEnd = new();
        Thread? compiler = null;
        GxLibrary.SetWarningHandler(_ =>
        {
            compiler = Thread.CurrentThread;
            isCompiled.Set();
            mayEnd.Wait();
        });
        Task<GpuModule> compile = gpu.CompileAsync("__device__ int lonely;", null, cancel.Token);
        gpu.Dispose();
        Assert.True(isCompiled.Wait(s_patience) && !compiler!.IsThreadPoolThread);
        cancel.Cancel();
        Assert.True(compile.IsCanceled);
        Assert.Equal(1, GxLibrary.CountHandles());

        mayEnd.Set();
        Assert.True(SpinWait.SpinUntil(() => GxLibrary.CountHandles() == 0, s_patience));
    }

    private static void WorkWithAFullPool()
    {
        static bool AllEnd(params Task[] tasks) =>
            SpinWait.SpinUntil(() => tasks.All(task => task.IsCompleted), s_patience);

        Assert.True(ThreadPool.SetMinThreads(2, 2) && ThreadPool.SetMaxThreads(2, 2));
        using var release = new ManualResetEventSlim();
        Task[] hogs = [Task.Run(release.Wait), Task.Run(release.Wait)];
        Assert.True(AllEnd(Gpu.CompileAsync("__global__ void k() {}")));

        int[][] values = [.. Enumerable.Range(0, 40).Select(i => new[] { i })];
        using var gate = new Gate(Gpu, Module, null);
        Task[] runs = [.. values.Select(each => Add.RunAsync(OneThread, each, 1, 100))];
        Assert.True(gate.IsHolding);
        gate.Open();
        Assert.True(AllEnd(runs));
        Assert.Equal(Enumerable.Range(100, 40), values.Select(each => each[0]));
        release.Set();
        Task.WaitAll(hogs);

        using var second = new Gate(Gpu, Module, null);
        Task faulty = Module["fault"].RunAsync(OneThread);
        second.Open();
        Assert.Throws<GxFaultException>(faulty.GetAwaiter().GetResult);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference StartForgottenDownload(DeviceBuffer<int> from, GpuStream on, CancellationToken token)
    {
        int[] array = new int[from.Length];
        _ = from.CopyToAsync(array, on, token);
        return new WeakReference(array);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference StartForgottenRun(CancellationToken token)
    {
        int[] array = [0];
        _ = Add.RunAsync(OneThread, token, array, 1, 1);
        return new WeakReference(array);
    }

    private static void Compact()
    {
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        GC.WaitForPendingFinalizers();
    }

    private record struct Particle(int Id, float Mass);

    private record struct Tally(int Total, Particle Last);

    private sealed class Account
    {
        public int[] Amounts = [];
        public int N;
        public Tally Tally;
    }

    /// <summary>Memory that counts its pins, as a pool's would before it is reused.</summary>
    private sealed unsafe class WatchedMemory(int length) : MemoryManager<int>
    {
        private readonly int* _first = (int*)NativeMemory.AllocZeroed((nuint)length, sizeof(int));
        private int _pins;

        public int Pins => Volatile.Read(ref _pins);

        public override Span<int> GetSpan() => new(_first, length);

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            Interlocked.Increment(ref _pins);
            return new MemoryHandle(_first + elementIndex, default, this);
        }

        public override void Unpin() => Interlocked.Decrement(ref _pins);

        protected override void Dispose(bool disposing) => NativeMemory.Free(_first);
    }
}
