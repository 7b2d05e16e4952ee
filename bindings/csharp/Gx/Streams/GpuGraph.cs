namespace Gx;

/// <summary>Recorded work, to replay at less cost. It keeps alive the kernels and memory that it uses.</summary>
public sealed unsafe class GpuGraph : IDisposable
{
    private readonly GraphHandle _handle;

    internal GpuGraph(GraphHandle handle) => _handle = handle;

    /// <summary>How many kernel launches were recorded.</summary>
    public int LaunchCount
    {
        get
        {
            Check(gx_graph_count_launches(_handle, out uint count));
            return (int)count;
        }
    }

    /// <summary>Queues a replay on a stream, by default the context's.</summary>
    public void Launch(GpuStream? stream = null) => Check(gx_graph_launch(_handle, stream?.Handle));

    /// <summary>Gives a recorded launch, counted from 0, new arguments for later replays.</summary>
    /// <exception cref="GxMismatchException">The arguments do not fit the kernel.</exception>
    public void SetArguments(int launch, params object?[]? arguments)
    {
        using var tree = new ValueTree(arguments);
        Check(gx_graph_set_values(_handle, Require.Unsigned(launch), tree.Values, tree.Count));
    }

    /// <summary>Releases the graph. Queued replays still run.</summary>
    public void Dispose() => _handle.Dispose();
}
