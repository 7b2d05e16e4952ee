using System.Runtime.CompilerServices;

namespace Gx;

/// <summary>The threads of a launch, and the stream that it goes to.</summary>
public readonly unsafe struct Grid
{
    private readonly gx_launch_config _config;

    /// <summary>Exactly so many blocks of so many threads.</summary>
    public Grid(Dim3 blocks, Dim3 threads)
    {
        gx_launch_config config = default;
        Store(blocks, config.grid, nameof(blocks));
        Store(threads, config.block, nameof(threads));
        _config = config;
    }

    private Grid(in gx_launch_config config, StreamHandle? stream)
    {
        _config = config;
        Stream = stream;
    }

    internal StreamHandle? Stream { get; }

    /// <summary>At least one thread for each item, in blocks that suit the kernel.</summary>
    /// <remarks>The kernel must ignore the threads past the end. With no items, nothing is launched.</remarks>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Grid For(long width, long height = 1, long depth = 1)
    {
        gx_launch_config config = default;
        config.flags = GX_LAUNCH_COVER;
        config.threads[0] = Require.Unsigned(width);
        config.threads[1] = Require.Unsigned(height);
        config.threads[2] = Require.Unsigned(depth);
        if (height == 0 || depth == 0)
        {
            // The ABI would read these as 1.
            config.threads[0] = 0;
        }

        return new Grid(config, null);
    }

    /// <summary>The same, with blocks of this size.</summary>
    public Grid WithBlock(Dim3 threads)
    {
        gx_launch_config config = _config;
        Store(threads, config.block, nameof(threads));
        return new Grid(config, Stream);
    }

    /// <summary>The same, in clusters of so many blocks, for a kernel with no <c>__cluster_dims__</c>.</summary>
    /// <remarks>A grid from <see cref="For"/> is rounded up to whole clusters.</remarks>
    public Grid WithCluster(Dim3 blocks)
    {
        gx_launch_config config = _config;
        Store(blocks, config.cluster, nameof(blocks));
        return new Grid(config, Stream);
    }

    /// <summary>The same, with this much <c>extern __shared__</c> memory for each block.</summary>
    public Grid WithSharedBytes(int bytes) => new(_config with { shared_bytes = Require.Unsigned(bytes) }, Stream);

    /// <summary>The same, on a stream. Null means the context's default stream.</summary>
    public Grid On(GpuStream? stream) => new(_config, stream?.Handle);

    /// <summary>The same, with all blocks running at once, so that the grid can synchronise.</summary>
    public Grid Cooperative() => new(_config with { flags = _config.flags | GX_LAUNCH_COOPERATIVE }, Stream);

    /// <summary>The same, with no checks of addresses, limits or element types.</summary>
    public Grid Unchecked() => new(_config with { flags = _config.flags | GX_LAUNCH_UNCHECKED }, Stream);

    /// <summary>Keep <see cref="Stream"/> alive while the result is in use.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal gx_launch_config ToNative() =>
        _config with { struct_size = (uint)sizeof(gx_launch_config), stream = GxHandle.ValueOf(Stream) };

    private static void Store(Dim3 size, uint* sides, string name)
    {
        sides[0] = Require.Positive(size.X, name);
        sides[1] = Require.Positive(size.Y, name);
        sides[2] = Require.Positive(size.Z, name);
    }
}
