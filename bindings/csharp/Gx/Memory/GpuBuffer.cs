namespace Gx;

/// <summary>Elements that the device reaches, of any type and shape.</summary>
public abstract class GpuBuffer : GpuResource
{
    private protected GpuBuffer()
    {
    }

    internal abstract ContextHandle Context { get; }

    /// <summary>It does not keep the memory from a finalizer, as this object does.</summary>
    internal abstract gx_buffer Native { get; }
}

/// <summary>Elements that the device reaches, and the algorithms on them.</summary>
/// <remarks>
/// A method that returns a value waits for it. The others only queue their work, on the default stream if they
/// are given none. Those that fill a buffer of yours can be recorded in a graph.
/// </remarks>
public abstract unsafe partial class GpuBuffer<T> : GpuBuffer
    where T : unmanaged
{
    private protected GpuBuffer()
    {
    }

    private long ElementCount => (long)Native.length;

    /// <summary>Makes the buffer for a result, and frees it if <paramref name="fill"/> fails.</summary>
    private DeviceBuffer<TResult> NewResult<TResult>(long length, Action<DeviceBuffer<TResult>> fill)
        where TResult : unmanaged
    {
        var memory = BufferHandle.Allocate(Context, PlainType<TResult>.RequiredId, (ulong)length, sizeof(TResult));
        return GpuContext.Filled(new DeviceBuffer<TResult>(memory, length), fill);
    }

    /// <summary>Checks a call's status, until which this buffer and the others had to live.</summary>
    private void Finish(int status, object? other = null, object? another = null)
    {
        GC.KeepAlive(this);
        GC.KeepAlive(other);
        GC.KeepAlive(another);
        CheckSizes(status);
    }
}
