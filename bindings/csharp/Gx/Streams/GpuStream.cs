using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Gx;

/// <summary>A queue of work that runs in order. Await it for the work queued so far.</summary>
/// <remarks>Its work comes after the plain calls made before it. Plain calls do not wait for it.</remarks>
[SuppressMessage("Naming", "CA1711", Justification = "Stream is CUDA's own word.")]
public sealed unsafe class GpuStream : IDisposable
{
    private readonly bool _isDefault;

    internal GpuStream(StreamHandle handle, bool isDefault = false)
    {
        Handle = handle;
        _isDefault = isDefault;
    }

    /// <summary>Whether all the work queued so far has ended.</summary>
    public bool IsDone
    {
        get
        {
            Check(gx_stream_is_done(Handle, out uint done));
            return done != 0;
        }
    }

    /// <summary>The <c>CUstream</c>, for other libraries to keep.</summary>
    /// <remarks>Each later plain call and free then costs an event, which <see cref="Lend"/> avoids.</remarks>
    public nint NativeHandle
    {
        get
        {
            void* native;
            Check(gx_stream_get_native(Handle, &native));
            return (nint)native;
        }
    }

    internal StreamHandle Handle { get; }

    internal bool IsRecording { get; private set; }

    /// <summary>Blocks until the work queued so far has ended.</summary>
    /// <exception cref="GxFaultException">A kernel failed.</exception>
    public void Synchronize() => Check(gx_stream_synchronize(Handle));

    /// <summary>A task that ends with the work queued so far, or with its fault. No thread waits.</summary>
    public Task SynchronizeAsync() => SynchronizeAsync(CancellationToken.None);

    /// <summary>The same, with a token that ends the wait. The work goes on.</summary>
    public Task SynchronizeAsync(CancellationToken cancellationToken) => Completion.Of(Handle, cancellationToken);

    /// <summary>Lets <c>await</c> take the stream itself.</summary>
    public TaskAwaiter GetAwaiter() => SynchronizeAsync().GetAwaiter();

    /// <summary>Makes later work on this stream wait for the event's last recording.</summary>
    public void WaitFor(GpuEvent marker) => Check(gx_stream_wait(Handle, Require.NotNull(marker).Handle));

    /// <summary>Lets another CUDA library add work, after gx's earlier work and before its later work.</summary>
    /// <param name="overlap">Whether later plain calls may run beside that work, and so do not see its results.</param>
    public StreamLoan Lend(bool overlap = false) => new(Handle, overlap);

    /// <summary>Records the launches, copies and fills that <paramref name="work"/> gives this stream.</summary>
    /// <remarks>They do not run until the graph is launched. If the action throws, nothing is kept.</remarks>
    /// <exception cref="GxStateException">A call cannot be recorded, or this is the default stream.</exception>
    public GpuGraph Record(Action work)
    {
        Require.NotNull(work);
        Check(gx_graph_begin(Handle));
        IsRecording = true;
        try
        {
            work();
            Check(gx_graph_end(Handle, out GraphHandle graph));
            return new GpuGraph(graph);
        }
        catch when (!Handle.IsClosed)
        {
            _ = gx_graph_cancel(Handle);
            throw;
        }
        finally
        {
            IsRecording = false;
        }
    }

    /// <summary>Releases the stream without waiting. Queued work still runs.</summary>
    public void Dispose()
    {
        if (!_isDefault)
        {
            Handle.Dispose();
        }
    }
}
