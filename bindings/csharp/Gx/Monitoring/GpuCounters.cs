namespace Gx;

/// <summary>The native library's counters at one moment.</summary>
/// <remarks>
/// All but the first count up from the start of the process. Work counts when it is queued, and a graph's at
/// each replay.
/// </remarks>
public sealed class GpuCounters
{
    private readonly gx_counters _counters;

    internal GpuCounters(in gx_counters counters) => _counters = counters;

    /// <summary>The device memory in use: buffers, arrays, mirrors and scratch.</summary>
    public long MemoryBytes => (long)_counters.memory_bytes;

    /// <summary>The bytes copied from the host to a device.</summary>
    public long UploadedBytes => (long)_counters.uploaded_bytes;

    /// <summary>The bytes copied from a device to the host.</summary>
    public long DownloadedBytes => (long)_counters.downloaded_bytes;

    /// <summary>The bytes copied within a device, or to it from a peer.</summary>
    public long CopiedBytes => (long)_counters.copied_bytes;

    /// <summary>The kernels launched, with gx's own.</summary>
    public long Launches => (long)_counters.launches;

    /// <summary>The compiles and links that the disk cache had, for any device.</summary>
    public long CacheHits => (long)_counters.cache_hits;

    /// <summary>Those that it lacked.</summary>
    public long CacheMisses => (long)_counters.cache_misses;
}
