namespace Gx;

/// <summary>A device's memory at one moment.</summary>
public sealed class MemoryInfo
{
    private readonly gx_memory_info _info;

    internal MemoryInfo(in gx_memory_info info) => _info = info;

    /// <summary>What the device has left.</summary>
    public long FreeBytes => (long)_info.free_bytes;

    /// <summary>What the device has in all.</summary>
    public long TotalBytes => (long)_info.total_bytes;

    /// <summary>What this context has allocated and not freed.</summary>
    public long LiveBytes => (long)_info.live_bytes;

    /// <summary>How many allocations that is.</summary>
    public long LiveAllocations => (long)_info.live_allocations;
}
