namespace Gx;

/// <summary>Elements side by side in device memory. A kernel takes it for a <c>T*</c>.</summary>
/// <remarks>
/// Both sides of a copy must have the same length. A copy with no stream returns once the host memory may
/// be reused or read.
/// </remarks>
public sealed unsafe class DeviceBuffer<T> : GpuBuffer<T>
    where T : unmanaged
{
    private readonly BufferHandle _memory;
    private readonly ulong _address;
    private readonly uint _elementType = PlainType<T>.RequiredId;
    private readonly bool _isView;
    private readonly GLMapping? _mapping;

    internal DeviceBuffer(BufferHandle memory, long length, GLMapping? mapping = null)
    {
        _memory = memory;
        _address = memory.Address;
        _mapping = mapping;
        Length = length;
    }

    private DeviceBuffer(BufferHandle memory, in gx_buffer view)
        : this(memory, (long)view.length)
    {
        _address = view.address;
        _isView = true;
    }

    /// <summary>The number of elements.</summary>
    public long Length { get; }

    /// <summary>The number of bytes.</summary>
    public long ByteLength => Length * sizeof(T);

    /// <summary>Where the first element is. It is valid while the buffer is alive.</summary>
    public DevicePointer Address => new(LiveAddress);

    internal override ContextHandle Context => _memory.Context;

    internal override gx_buffer Native =>
        Buffers.Of<T>(Length) with { context = GxHandle.ValueOf(Context), address = _address };

    private ulong LiveAddress
    {
        get
        {
            _memory.ThrowIfClosed();
            return _address;
        }
    }

    /// <summary>A view of a part. It needs no disposing, and ends when the whole is disposed.</summary>
    public DeviceBuffer<T> Slice(long start, long length)
    {
        gx_buffer view = Native;
        CheckSizes(
            gx_buffer_slice(&view, Require.Unsigned(start), Require.Unsigned(length), &view),
            start > Length ? nameof(start) : nameof(length));
        return new DeviceBuffer<T>(_memory, view);
    }

    /// <inheritdoc cref="Slice(long, long)"/>
    public DeviceBuffer<T> Slice(long start) => Slice(start, Math.Max(0, Length - start));

    /// <summary>A view of the same bytes as another type, of which they must be a whole number.</summary>
    public DeviceBuffer<TOther> As<TOther>()
        where TOther : unmanaged => new(_memory, Buffers.View<TOther>(Native));

    /// <summary>A view of the elements as rows and slices, with no gaps between them.</summary>
    public PitchedBuffer<T> Reshape(int width, int height, int depth = 1) =>
        new(_memory, Buffers.Reshape(Native, width, height, depth), ownsMemory: false);

    /// <summary>Uploads values.</summary>
    public void CopyFrom(ReadOnlySpan<T> source)
    {
        fixed (T* first = source)
        {
            CopyFrom((nint)first, source.Length);
        }
    }

    /// <summary>Uploads <paramref name="length"/> elements from a host address.</summary>
    public void CopyFrom(nint source, long length) =>
        Buffers.Copy(Native, Buffers.OnHost<T>((void*)source, length), null, this);

    /// <summary>Uploads host memory. With a stream, this only queues or records the copy.</summary>
    public void CopyFrom(HostBuffer<T> source, GpuStream? stream = null) =>
        Buffers.Copy(Native, Require.NotNull(source).OnHost, stream, this, source);

    /// <summary>Copies another buffer. With no stream, that may be on another device.</summary>
    public void CopyFrom(DeviceBuffer<T> source, GpuStream? stream = null) =>
        Buffers.Copy(Native, Require.NotNull(source).Native, stream, this, source);

    /// <summary>Downloads the elements.</summary>
    public void CopyTo(Span<T> destination)
    {
        fixed (T* first = destination)
        {
            CopyTo((nint)first, destination.Length);
        }
    }

    /// <summary>Downloads to a host address, which has room for <paramref name="length"/> elements.</summary>
    public void CopyTo(nint destination, long length) =>
        Buffers.Copy(Buffers.OnHost<T>((void*)destination, length), Native, null, this);

    /// <summary>Downloads to host memory. With a stream, this only queues or records the copy.</summary>
    public void CopyTo(HostBuffer<T> destination, GpuStream? stream = null) =>
        Buffers.Copy(Require.NotNull(destination).OnHost, Native, stream, this, destination);

    /// <summary>Downloads the elements into a new array.</summary>
    public T[] ToArray()
    {
        T[] result = HostArrays.Uncleared<T>(Length);
        CopyTo(result);
        return result;
    }

    /// <summary>Queues an upload. Leave the memory untouched until the task ends.</summary>
    public Task CopyFromAsync(ReadOnlyMemory<T> source, GpuStream stream) =>
        CopyFromAsync(source, stream, CancellationToken.None);

    /// <summary>The same, with a token that ends the wait.</summary>
    /// <remarks>The copy goes on, and keeps the memory pinned. Await the stream before using that again.</remarks>
    public Task CopyFromAsync(ReadOnlyMemory<T> source, GpuStream stream, CancellationToken cancellationToken) =>
        Completion.OfCopy(Require.NotNull(stream), source, host =>
            Buffers.Copy(Native, Buffers.OnHost<T>((void*)host, source.Length), stream, this), cancellationToken);

    /// <summary>Queues a download. Leave the memory untouched until the task ends.</summary>
    public Task CopyToAsync(Memory<T> destination, GpuStream stream) =>
        CopyToAsync(destination, stream, CancellationToken.None);

    /// <summary>The same, with a token that ends the wait.</summary>
    /// <remarks>The copy goes on, and keeps the memory pinned. Await the stream before using that again.</remarks>
    public Task CopyToAsync(Memory<T> destination, GpuStream stream, CancellationToken cancellationToken) =>
        Completion.OfCopy<T>(Require.NotNull(stream), destination, host =>
            Buffers.Copy(Buffers.OnHost<T>((void*)host, destination.Length), Native, stream, this), cancellationToken);

    /// <summary>Sets every element.</summary>
    public void Fill(T value, GpuStream? stream = null) => Buffers.Fill(Native, &value, stream, this);

    /// <summary>Uploads numbers of another type: each becomes value × scale + offset.</summary>
    /// <remarks>
    /// The types are 8, 16 and 32-bit integers, half, float and double, and only the narrower crosses the
    /// bus. Integers round to nearest and saturate, and NaN becomes 0.
    /// </remarks>
    public void ConvertFrom<THost>(nint source, long length, double scale = 1, double offset = 0)
        where THost : unmanaged =>
        Buffers.Convert(Native, Buffers.OnHost<THost>((void*)source, length), scale, offset, null, this);

    /// <inheritdoc cref="ConvertFrom{THost}(nint, long, double, double)"/>
    public void ConvertFrom<THost>(ReadOnlySpan<THost> source, double scale = 1, double offset = 0)
        where THost : unmanaged
    {
        fixed (THost* first = source)
        {
            ConvertFrom<THost>((nint)first, source.Length, scale, offset);
        }
    }

    /// <summary>Downloads numbers as another type: each becomes value × scale + offset.</summary>
    /// <inheritdoc cref="ConvertFrom{THost}(nint, long, double, double)" path="/remarks"/>
    public void ConvertTo<THost>(nint destination, long length, double scale = 1, double offset = 0)
        where THost : unmanaged =>
        Buffers.Convert(Buffers.OnHost<THost>((void*)destination, length), Native, scale, offset, null, this);

    /// <inheritdoc cref="ConvertTo{THost}(nint, long, double, double)"/>
    public void ConvertTo<THost>(Span<THost> destination, double scale = 1, double offset = 0)
        where THost : unmanaged
    {
        fixed (THost* first = destination)
        {
            ConvertTo<THost>((nint)first, destination.Length, scale, offset);
        }
    }

    /// <summary>Makes a 1D texture over this memory, for <c>tex1Dfetch</c>.</summary>
    public Texture CreateTexture(Sampler? sampler = null)
    {
        var texture = Texture.Over(Context, _address, 0, Texels.ShapeOf<T>(Length, 0, 0), sampler);
        GC.KeepAlive(this);
        return texture;
    }

    internal override void Describe(out gx_value value) =>
        Arguments.DescribeDevice(LiveAddress, _elementType, Length, out value);

    private protected override void Release()
    {
        if (!_isView)
        {
            _memory.Dispose();
            _mapping?.Dispose();
        }
    }
}
