namespace Gx;

/// <summary>A device's name and limits.</summary>
public sealed class DeviceInfo
{
    internal unsafe DeviceInfo(gx_device_info info)
    {
        Id = Utf8.Read(info.id);
        Name = Utf8.Read(info.name);
        IsGpu = info.is_gpu != 0;
        TotalBytes = (long)info.total_bytes;
        Architecture = (int)info.architecture;
        Multiprocessors = (int)info.multiprocessors;
        WarpSize = (int)info.warp_size;
        MaxThreadsPerBlock = (int)info.max_threads_per_block;
        MaxBlock = new Dim3((int)info.max_block[0], (int)info.max_block[1], (int)info.max_block[2]);
        MaxGrid = new Dim3((int)info.max_grid[0], (int)info.max_grid[1], (int)info.max_grid[2]);
        MaxSharedBytes = (int)info.max_shared_bytes;
    }

    /// <summary>What <see cref="GpuContext.Create"/> takes, such as "cuda:0".</summary>
    public string Id { get; }

    /// <summary>The product's name.</summary>
    public string Name { get; }

    /// <summary>False for the CPU device.</summary>
    public bool IsGpu { get; }

    /// <summary>The size of its memory.</summary>
    public long TotalBytes { get; }

    /// <summary>90 for compute capability 9.0.</summary>
    public int Architecture { get; }

    /// <summary>How many multiprocessors it has.</summary>
    public int Multiprocessors { get; }

    /// <summary>The threads in a warp.</summary>
    public int WarpSize { get; }

    /// <summary>The most threads in a block.</summary>
    public int MaxThreadsPerBlock { get; }

    /// <summary>The most threads along each side of a block.</summary>
    public Dim3 MaxBlock { get; }

    /// <summary>The most blocks along each side of a grid.</summary>
    public Dim3 MaxGrid { get; }

    /// <summary>The most shared memory in a block.</summary>
    public int MaxSharedBytes { get; }

    /// <summary>The name and the id.</summary>
    public override string ToString() => $"{Name} ({Id})";
}
