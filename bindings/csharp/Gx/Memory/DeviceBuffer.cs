namespace Gx;

/// <summary>Elements side by side in device memory. A kernel takes it for a <c>T*</c>.</summary>
/// <remarks>
/// Both sides of a copy must have the same length. A copy with no stream returns once the host memory may
/// be reused or read.
/// </remarks>
public sealed unsafe class DeviceBuffer<T> : GpuResource
    where T : unmanaged
{
    private readonly BufferHandle _memory;
    private readonly ulong _address;
    private readonly uint _elementType = PlainType<T>.RequiredId;
    private readonly bool _isSlice;
    private readonly GLMapping? _mapping;

    internal DeviceBuffer(BufferHandle memory, long length, GLMapping? mapping = null)
    {
        _memory = memory;
        _address = memory.Address;
        _mapping = mapping;
        Length = length;
    }

    private DeviceBuffer(DeviceBuffer<T> whole, long start, long length)
        : this(whole._memory, length)
    {
        _address = whole.LiveAddress + Require.Bytes<T>(start);
        _mapping = whole._mapping;
        _isSlice = true;
    }

    /// <summary>The number of elements.</summary>
    public long Length { get; }

    /// <summary>The number of bytes.</summary>
    public long ByteLength => Length * sizeof(T);

    /// <summary>Where the first element is. It is valid while the buffer is alive.</summary>
    public DevicePointer Address => new(LiveAddress);

    internal ContextHandle Context => _memory.Context;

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
        if (start < 0 || length < 0 || length > Length - start)
        {
            throw new ArgumentOutOfRangeException(
                start < 0 || start > Length ? nameof(start) : nameof(length),
                $"{length} elements from index {start} do not lie in a buffer of {Length}.");
        }

        return new DeviceBuffer<T>(this, start, length);
    }

    /// <inheritdoc cref="Slice(long, long)"/>
    public DeviceBuffer<T> Slice(long start) => Slice(start, Length - start);

    /// <summary>Uploads values.</summary>
    public void CopyFrom(ReadOnlySpan<T> source)
    {
        fixed (T* first = source)
        {
            CopyFrom((nint)first, source.Length);
        }
    }

    /// <summary>Uploads <paramref name="length"/> elements from a host address.</summary>
    public void CopyFrom(nint source, long length)
    {
        Require.SameLength(length, Length);
        if (Length > 0)
        {
            Finish(gx_copy_htod(Context, _address, (void*)source, (ulong)ByteLength));
        }
    }

    /// <summary>Uploads host memory. With a stream, this only queues or records the copy.</summary>
    public void CopyFrom(HostBuffer<T> source, GpuStream? stream = null)
    {
        Require.SameLength(Require.NotNull(source).Length, Length);
        Finish(stream is null
            ? gx_copy_htod(Context, _address, (void*)source.HostAddress, (ulong)ByteLength)
            : gx_copy_htod_async(stream.Handle, LiveAddress, (void*)source.HostAddress, (ulong)ByteLength));
        GC.KeepAlive(source);
    }

    /// <summary>Copies another buffer. With no stream, that may be on another device.</summary>
    public void CopyFrom(DeviceBuffer<T> source, GpuStream? stream = null)
    {
        Require.SameLength(Require.NotNull(source).Length, Length);
        ulong bytes = (ulong)ByteLength;
        if (stream is not null)
        {
            Finish(gx_copy_dtod_async(stream.Handle, LiveAddress, source.LiveAddress, bytes));
        }
        else
        {
            Finish(source.Context == Context
                ? gx_copy_dtod(Context, _address, source._address, bytes)
                : gx_copy_peer(Context, _address, source.Context, source._address, bytes));
        }

        GC.KeepAlive(source);
    }

    /// <summary>Downloads the elements.</summary>
    public void CopyTo(Span<T> destination)
    {
        fixed (T* first = destination)
        {
            CopyTo((nint)first, destination.Length);
        }
    }

    /// <summary>Downloads to a host address, which has room for <paramref name="length"/> elements.</summary>
    public void CopyTo(nint destination, long length)
    {
        Require.SameLength(Length, length);
        if (Length > 0)
        {
            Finish(gx_copy_dtoh(Context, (void*)destination, _address, (ulong)ByteLength));
        }
    }

    /// <summary>Downloads to host memory. With a stream, this only queues or records the copy.</summary>
    public void CopyTo(HostBuffer<T> destination, GpuStream? stream = null)
    {
        Require.SameLength(Length, Require.NotNull(destination).Length);
        Finish(stream is null
            ? gx_copy_dtoh(Context, (void*)destination.HostAddress, _address, (ulong)ByteLength)
            : gx_copy_dtoh_async(stream.Handle, (void*)destination.HostAddress, LiveAddress, (ulong)ByteLength));
        GC.KeepAlive(destination);
    }

    /// <summary>Downloads the elements into a new array.</summary>
    public T[] ToArray()
    {
        T[] result = HostArrays.Uncleared<T>(Length);
        CopyTo(result);
        return result;
    }

    /// <summary>Queues an upload. Leave the memory untouched until the task ends.</summary>
    public Task CopyFromAsync(ReadOnlyMemory<T> source, GpuStream stream)
    {
        Require.SameLength(source.Length, Length);
        return Completion.OfCopy(Require.NotNull(stream), source, host =>
            Finish(gx_copy_htod_async(stream.Handle, LiveAddress, (void*)host, (ulong)ByteLength)));
    }

    /// <summary>Queues a download. Leave the memory untouched until the task ends.</summary>
    public Task CopyToAsync(Memory<T> destination, GpuStream stream)
    {
        Require.SameLength(Length, destination.Length);
        return Completion.OfCopy<T>(Require.NotNull(stream), destination, host =>
            Finish(gx_copy_dtoh_async(stream.Handle, (void*)host, LiveAddress, (ulong)ByteLength)));
    }

    /// <summary>Sets every element.</summary>
    public void Fill(T value, GpuStream? stream = null) =>
        Finish(stream is null
            ? gx_fill(Context, _address, &value, (ulong)sizeof(T), (ulong)Length)
            : gx_fill_async(stream.Handle, LiveAddress, &value, (ulong)sizeof(T), (ulong)Length));

    /// <summary>Uploads numbers of another type: each becomes value × scale + offset.</summary>
    /// <remarks>
    /// The types are 8, 16 and 32-bit integers, half, float and double, and only the narrower crosses the
    /// bus. Integers round to nearest and saturate, and NaN becomes 0.
    /// </remarks>
    public void ConvertFrom<THost>(nint source, long length, double scale = 1, double offset = 0)
        where THost : unmanaged
    {
        Require.SameLength(length, Length);
        gx_conversion conversion = Conversion<THost>(scale, offset);
        Finish(gx_convert_htod(Context, _address, (void*)source, (ulong)Length, &conversion));
    }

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
        where THost : unmanaged
    {
        Require.SameLength(Length, length);
        gx_conversion conversion = Conversion<THost>(scale, offset);
        Finish(gx_convert_dtoh(Context, (void*)destination, _address, (ulong)Length, &conversion));
    }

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
        if (!_isSlice)
        {
            _memory.Dispose();
            _mapping?.Dispose();
        }
    }

    private gx_conversion Conversion<THost>(double scale, double offset)
        where THost : unmanaged => new()
        {
            struct_size = (uint)sizeof(gx_conversion),
            host_type = PlainType<THost>.RequiredId,
            device_type = _elementType,

            // The ABI would read 0 as 1.
            scale = scale != 0 ? scale : throw new ArgumentOutOfRangeException(nameof(scale), "It must not be 0."),
            offset = offset,
        };

    // The call that gave the status had only an address, which does not keep the memory from a finalizer.
    private void Finish(int status)
    {
        GC.KeepAlive(this);
        Check(status);
    }
}
