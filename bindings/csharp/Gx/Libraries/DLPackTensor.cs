namespace Gx;

/// <summary>Another library's memory, taken over through DLPack with no copy.</summary>
public sealed unsafe class DLPackTensor<T> : IDisposable
    where T : unmanaged
{
    private readonly TensorHandle _handle;
    private readonly BufferHandle _memory;
    private readonly gx_buffer _buffer;

    internal DLPackTensor(ContextHandle context, TensorHandle handle)
    {
        gx_buffer buffer = Buffers.Blank;
        Check(gx_tensor_get_buffer(handle, context, &buffer));
        _handle = handle;
        _buffer = buffer;
        _memory = BufferHandle.Borrow(context, buffer.address, handle);
    }

    /// <summary>A view of the elements, which must have no gaps between them.</summary>
    public DeviceBuffer<T> AsBuffer()
    {
        gx_buffer all = _buffer;
        Check(gx_buffer_slice(&all, 0, all.length, &all));
        return new DeviceBuffer<T>(_memory, (long)all.length).Slice(0);
    }

    /// <summary>A view with the tensor's shape and strides. Axes beyond the third join the depth.</summary>
    public PitchedBuffer<T> AsRows() => new(_memory, _buffer, ownsMemory: false);

    /// <summary>Ends the views, and gives the tensor back once the queued work has ended.</summary>
    public void Dispose()
    {
        _memory.Dispose();
        _handle.Dispose();
    }
}
