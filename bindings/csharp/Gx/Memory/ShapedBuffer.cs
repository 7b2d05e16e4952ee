using System.Runtime.CompilerServices;

namespace Gx;

/// <summary>Device memory in rows and slices: the copies that pitched buffers and CUDA arrays share.</summary>
/// <remarks>Managed arrays are indexed [y, x] or [z, y, x], and must have the buffer's shape.</remarks>
public abstract unsafe class ShapedBuffer<T> : GpuBuffer<T>
    where T : unmanaged
{
    private protected ShapedBuffer(int width, int height, int depth)
    {
        Whole = new BufferRegion(0, 0, 0, width, height, depth);
    }

    /// <summary>The elements in a row.</summary>
    public int Width => Whole.Width;

    /// <summary>The rows in a slice, which is 1 in one dimension.</summary>
    public int Height => Whole.Height;

    /// <summary>The slices, which is 1 in one or two dimensions.</summary>
    public int Depth => Whole.Depth;

    /// <summary>The region that covers every element.</summary>
    public BufferRegion Whole { get; }

    /// <summary>Uploads every element, from rows with no gaps between them.</summary>
    public void CopyFrom(ReadOnlySpan<T> source) => CopyFrom(source, Whole);

    /// <summary>Uploads into a region.</summary>
    /// <param name="source">The region's rows.</param>
    /// <param name="region">Where they go.</param>
    /// <param name="rowStride">The elements from one row's start to the next, or 0 if there are no gaps.</param>
    public void CopyFrom(ReadOnlySpan<T> source, BufferRegion region, int rowStride = 0)
    {
        fixed (T* first = source)
        {
            Copy(At(region), InSpan(first, source.Length, region, rowStride));
        }
    }

    /// <summary>Uploads into a region, from rows <paramref name="rowPitch"/> bytes apart at a host address.</summary>
    public void CopyFrom(nint source, long rowPitch, BufferRegion region) =>
        Copy(At(region), InRows<T>(source, rowPitch, region));

    /// <summary>Uploads every element.</summary>
    public void CopyFrom(T[,] source)
    {
        fixed (T* first = source)
        {
            Copy(Native, InArray(first, Require.NotNull(source)));
        }
    }

    /// <summary>Uploads every element.</summary>
    public void CopyFrom(T[,,] source)
    {
        fixed (T* first = source)
        {
            Copy(Native, InArray(first, Require.NotNull(source)));
        }
    }

    /// <summary>Copies every element from device memory that has no gaps.</summary>
    public void CopyFrom(DeviceBuffer<T> source, GpuStream? stream = null) =>
        Copy(Native, Require.NotNull(source).Native, stream, source);

    /// <summary>Copies another buffer of the same shape.</summary>
    public void CopyFrom(ShapedBuffer<T> source, GpuStream? stream = null) =>
        CopyFrom(source, Require.NotNull(source).Whole, Whole, stream);

    /// <summary>Copies a region of another buffer into a region of the same size.</summary>
    public void CopyFrom(ShapedBuffer<T> source, BufferRegion from, BufferRegion to, GpuStream? stream = null) =>
        Copy(At(to), Require.NotNull(source).At(from), stream, source);

    /// <summary>Queues an upload of every element. Leave the memory untouched until the task ends.</summary>
    public Task CopyFromAsync(ReadOnlyMemory<T> source, GpuStream stream) =>
        CopyFromAsync(source, stream, CancellationToken.None);

    /// <summary>The same, with a token that ends the wait.</summary>
    /// <remarks>The copy goes on, and keeps the memory pinned. Await the stream before using that again.</remarks>
    public Task CopyFromAsync(ReadOnlyMemory<T> source, GpuStream stream, CancellationToken cancellationToken) =>
        Completion.OfCopy(Require.NotNull(stream), source, host =>
            Copy(Native, Buffers.OnHost<T>((void*)host, source.Length), stream), cancellationToken);

    /// <summary>Downloads every element, into rows with no gaps between them.</summary>
    public void CopyTo(Span<T> destination) => CopyTo(destination, Whole);

    /// <summary>Downloads a region.</summary>
    /// <param name="destination">Where its rows go.</param>
    /// <param name="region">What to download.</param>
    /// <param name="rowStride">The elements from one row's start to the next, or 0 if there are no gaps.</param>
    public void CopyTo(Span<T> destination, BufferRegion region, int rowStride = 0)
    {
        fixed (T* first = destination)
        {
            Copy(InSpan(first, destination.Length, region, rowStride), At(region));
        }
    }

    /// <summary>Downloads a region, into rows <paramref name="rowPitch"/> bytes apart at a host address.</summary>
    public void CopyTo(nint destination, long rowPitch, BufferRegion region) =>
        Copy(InRows<T>(destination, rowPitch, region), At(region));

    /// <summary>Downloads every element.</summary>
    public void CopyTo(T[,] destination)
    {
        fixed (T* first = destination)
        {
            Copy(InArray(first, Require.NotNull(destination)), Native);
        }
    }

    /// <summary>Downloads every element.</summary>
    public void CopyTo(T[,,] destination)
    {
        fixed (T* first = destination)
        {
            Copy(InArray(first, Require.NotNull(destination)), Native);
        }
    }

    /// <summary>Copies every element into device memory that has no gaps.</summary>
    public void CopyTo(DeviceBuffer<T> destination, GpuStream? stream = null) =>
        Copy(Require.NotNull(destination).Native, Native, stream, destination);

    /// <summary>Queues a download of every element. Leave the memory untouched until the task ends.</summary>
    public Task CopyToAsync(Memory<T> destination, GpuStream stream) =>
        CopyToAsync(destination, stream, CancellationToken.None);

    /// <summary>The same, with a token that ends the wait.</summary>
    /// <remarks>The copy goes on, and keeps the memory pinned. Await the stream before using that again.</remarks>
    public Task CopyToAsync(Memory<T> destination, GpuStream stream, CancellationToken cancellationToken) =>
        Completion.OfCopy<T>(Require.NotNull(stream), destination, host =>
            Copy(Buffers.OnHost<T>((void*)host, destination.Length), Native, stream), cancellationToken);

    /// <summary>Uploads rows of another number, which start <paramref name="rowPitch"/> bytes apart.</summary>
    /// <remarks>
    /// Each becomes value × scale + offset. With a stream, this only queues the copy: leave the memory untouched
    /// until the stream has done it.
    /// </remarks>
    public void ConvertFrom<THost>(
        nint source, long rowPitch, double scale = 1, double offset = 0, GpuStream? stream = null)
        where THost : unmanaged =>
        Buffers.Convert(Native, InRows<THost>(source, rowPitch, Whole), scale, offset, stream, this);

    /// <summary>Downloads into rows of another number, which start <paramref name="rowPitch"/> bytes apart.</summary>
    /// <inheritdoc cref="ConvertFrom{THost}" path="/remarks"/>
    public void ConvertTo<THost>(
        nint destination, long rowPitch, double scale = 1, double offset = 0, GpuStream? stream = null)
        where THost : unmanaged =>
        Buffers.Convert(InRows<THost>(destination, rowPitch, Whole), Native, scale, offset, stream, this);

    /// <summary>Downloads every element into a new array, row after row.</summary>
    public T[] ToArray()
    {
        T[] result = HostArrays.Uncleared<T>(Whole.Count);
        CopyTo(result);
        return result;
    }

    /// <summary>Downloads the one slice into a new array, indexed [y, x].</summary>
    public T[,] ToArray2D()
    {
        var result = new T[Height, Width];
        CopyTo(result);
        return result;
    }

    /// <summary>Downloads every element into a new array, indexed [z, y, x].</summary>
    public T[,,] ToArray3D()
    {
        var result = new T[Depth, Height, Width];
        CopyTo(result);
        return result;
    }

    private protected gx_buffer At(BufferRegion region, [CallerArgumentExpression(nameof(region))] string? name = null) =>
        Buffers.Region(Native, region, name);

    private static gx_buffer InSpan(void* first, int length, BufferRegion size, int rowStride) =>
        Buffers.Reshape(Buffers.OnHost<T>(first, length), size.Width, size.Height, size.Depth, rowStride);

    private static gx_buffer InRows<THost>(nint first, long rowPitch, BufferRegion size)
        where THost : unmanaged =>
        Buffers.Of<THost>(size.Width, size.Height, size.Depth) with
        {
            host = (void*)first,
            row_pitch = Require.Unsigned(rowPitch),
        };

    private static gx_buffer InArray(void* first, Array array)
    {
        int last = array.Rank - 1;
        int depth = array.Rank == 3 ? array.GetLength(0) : 1;
        return Buffers.Of<T>(array.GetLength(last), array.GetLength(last - 1), depth) with { host = first };
    }

    private void Copy(gx_buffer to, gx_buffer from, GpuStream? stream = null, GpuResource? other = null) =>
        Buffers.Copy(to, from, stream, this, other);
}
