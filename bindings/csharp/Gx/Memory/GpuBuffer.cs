namespace Gx;

/// <summary>Elements that the device reaches, of any type and shape.</summary>
public abstract unsafe class GpuBuffer : GpuResource
{
    private protected GpuBuffer()
    {
    }

    internal abstract ContextHandle Context { get; }

    /// <summary>It does not keep the memory from a finalizer, as this object does.</summary>
    internal abstract gx_buffer Native { get; }

    /// <summary>Gives a tensor of the same memory, which outlives this buffer until its deleter is called.</summary>
    /// <param name="nativeStream">The <c>CUstream</c> on which it will be used. 0 is CUDA's default stream.</param>
    /// <param name="versioned">Whether it is a <c>DLManagedTensorVersioned*</c>, or a <c>DLManagedTensor*</c>.</param>
    public nint ToDLPack(nint nativeStream = 0, bool versioned = true)
    {
        gx_buffer self = Native;
        void* managed;
        uint flags = versioned ? 0u : GX_DLPACK_UNVERSIONED;
        Buffers.Finish(gx_dlpack_export(&self, (void*)nativeStream, flags, &managed), this);
        return (nint)managed;
    }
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

    private void Finish(int status, object? other = null, object? another = null) =>
        Buffers.Finish(status, this, other, another);
}
