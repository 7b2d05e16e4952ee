using System.Diagnostics.Metrics;
using System.Runtime.CompilerServices;

namespace Gx.Tests;

public sealed class MonitoringTests : DeviceTest
{
    private static readonly TimeSpan s_patience = TimeSpan.FromSeconds(60);

    [Fact]
    public void InstrumentsFollowTheWork()
    {
        string device = Gpu.Device.Id;
        Dictionary<string, long> before = Measure();
        using DeviceBuffer<int> values = Gpu.Upload(new int[100]), copy = Gpu.Allocate<int>(50);
        Module["add"].Launch(Grid.For(100), values, 100, 1);
        Module["add"].Launch(Grid.For(100), values, 100, 1);
        copy.CopyFrom(values.Slice(0, 50));
        _ = copy.Slice(0, 10).ToArray();
        string source = $"// {Guid.NewGuid()}\n__global__ void fresh() {{}}";
        for (int i = 0; i < 3; i++)
        {
            Gpu.Compile(source).Dispose();
        }

        Dictionary<string, long> after = Measure();
        long Rise(string series) => after[series] - before[series];
        Assert.Equal(600, Rise($"gx.memory.usage {device}"));
        Assert.Equal(2, Rise($"gx.launches {device}"));
        Assert.Equal(400, Rise($"gx.copy.bytes {device} upload"));
        Assert.Equal(200, Rise($"gx.copy.bytes {device} device"));
        Assert.Equal(40, Rise($"gx.copy.bytes {device} download"));
        Assert.Equal((2, 1), (Rise("gx.cache.hits"), Rise("gx.cache.misses")));
    }

    [Fact]
    public void NoMeterIsMadeUntilSomeoneCouldListen() => Program.RunAlone(ListenLate);

    [Fact]
    public void AFaultIsToldToEachHandlerAndKept() => Program.RunAlone(MeetAFault);

    [Fact]
    public void AHandlerDoesNotKeepAForgottenContextOpen()
    {
        (long Handles, long Bytes) before = Live();
        ForgetAWatchedContext();
        Collect();
        Assert.Equal(before, Live());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ForgetAWatchedContext()
    {
        var gpu = GpuContext.Create();
        gpu.Faulted += (_, _) => gpu.Dispose();
    }

    private static void ListenLate()
    {
        Assert.Equal([7], Gpu.Upload([7]).ToArray());
        Assert.DoesNotContain(
            "System.Diagnostics.DiagnosticSource", AppDomain.CurrentDomain.GetAssemblies().Select(a => a.GetName().Name));
        Assert.Equal(4, Measure()[$"gx.copy.bytes {Gpu.Device.Id} upload"]);
    }

    private static void MeetAFault()
    {
        using var heard = new System.Collections.Concurrent.BlockingCollection<(object? Sender, string Message)>();
        void Hear(object? sender, GpuFaultEventArgs told) => heard.Add((sender, told.Fault.Message));
        void Removed(object? sender, GpuFaultEventArgs told) => heard.Add((null, "A removed handler was called."));
        Gpu.Faulted += (_, _) => throw new InvalidOperationException("One handler must not silence the next.");
        Gpu.Faulted += Removed;
        Gpu.Faulted += Hear;
        Gpu.Faulted -= Removed;
        Assert.Null(Gpu.Fault);
        Collect();

        Module["fault"].Launch(OneThread);
        Assert.Throws<GxFaultException>(Gpu.Synchronize);
        Assert.True(Gpu.IsFaulted);
        Assert.Contains("has stopped", Gpu.Fault!.Message);
        Assert.NotEqual(0, Gpu.Fault.DriverError);
        Assert.True(heard.TryTake(out var first, s_patience));
        Assert.Equal((Gpu, Gpu.Fault.Message), first);

        Gpu.Faulted += Hear;
        Assert.True(heard.TryTake(out var late, s_patience));
        Assert.Equal(first, late);
        Assert.Empty(heard);
    }

    /// <summary>Each series by its instrument's name and its tags' values.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Dictionary<string, long> Measure()
    {
        var series = new Dictionary<string, long>();
        using var listener = new MeterListener();
        listener.InstrumentPublished = (instrument, self) =>
        {
            if (instrument.Meter.Name == GxMetrics.MeterName)
            {
                self.EnableMeasurementEvents(instrument);
            }
        };
        listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) =>
            series.Add(string.Join(' ', tags.ToArray().Select(tag => tag.Value).Prepend(instrument.Name)), value));
        listener.Start();
        listener.RecordObservableInstruments();
        return series;
    }
}
