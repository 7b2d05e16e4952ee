#if NET
using System.Diagnostics.Metrics;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Gx;

/// <summary>The meter. Its instruments are all observable, so they run only when a listener asks.</summary>
internal static class Instruments
{
    private static int s_isCreated;

    // Inlined, it would load the meters' assembly as soon as its caller was compiled.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Create()
    {
        if (Interlocked.Exchange(ref s_isCreated, 1) != 0)
        {
            return;
        }

        var meter = new Meter(GxMetrics.MeterName);
        meter.CreateObservableUpDownCounter(
            "gx.memory.usage", () => ByDevice(counters => counters.MemoryBytes), "By", "Device memory in use");
        meter.CreateObservableCounter("gx.copy.bytes", BytesCopied, "By", "Bytes copied");
        meter.CreateObservableCounter(
            "gx.launches", () => ByDevice(counters => counters.Launches), "{launch}", "Kernels launched");
        meter.CreateObservableCounter(
            "gx.cache.hits", () => GxLibrary.GetCounters().CacheHits, "{hit}", "Compiles that the cache had");
        meter.CreateObservableCounter(
            "gx.cache.misses", () => GxLibrary.GetCounters().CacheMisses, "{miss}", "Compiles that it lacked");

        // The runtime's list of meters would hold a plug-in for ever.
        if (AssemblyLoadContext.GetLoadContext(typeof(Instruments).Assembly) is { IsCollectible: true } plugIn)
        {
            plugIn.Unloading += _ => meter.Dispose();
        }
    }

    private static IEnumerable<Measurement<long>> ByDevice(Func<GpuCounters, long> read) =>
        GxMetrics.Devices.Select(id => new Measurement<long>(read(GxLibrary.GetCounters(id)), Device(id)));

    private static IEnumerable<Measurement<long>> BytesCopied()
    {
        foreach (string id in GxMetrics.Devices)
        {
            GpuCounters counters = GxLibrary.GetCounters(id);
            yield return new(counters.UploadedBytes, Device(id), Direction("upload"));
            yield return new(counters.DownloadedBytes, Device(id), Direction("download"));
            yield return new(counters.CopiedBytes, Device(id), Direction("device"));
        }
    }

    private static KeyValuePair<string, object?> Device(string id) => new("gx.device", id);

    private static KeyValuePair<string, object?> Direction(string name) => new("gx.copy.direction", name);
}
#endif
