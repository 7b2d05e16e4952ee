using System.Runtime.CompilerServices;

namespace Gx;

/// <summary>Device memory in rows and slices: the copies that pitched buffers and CUDA arrays share.</summary>
/// <remarks>Managed arrays are indexed [y, x] or [z, y, x], and must have the buffer's shape.</remarks>
public abstract unsafe class ShapedBuffer<T> : GpuResource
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

    private protected abstract ContextHandle Context { get; }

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
            Copy(At(region), InSpan(first, source.Length, region, rowStride), region);
        }
    }

    /// <summary>Uploads into a region, from rows <paramref name="rowPitch"/> bytes apart at a host address.</summary>
    public void CopyFrom(nint source, long rowPitch, BufferRegion region) =>
        Copy(At(region), OnHost((void*)source, Require.Unsigned(rowPitch)), region);

    /// <summary>Uploads every element.</summary>
    public void CopyFrom(T[,] source)
    {
        fixed (T* first = source)
        {
            Copy(At(Whole), InArray(first, Require.NotNull(source)), Whole);
        }
    }

    /// <summary>Uploads every element.</summary>
    public void CopyFrom(T[,,] source)
    {
        fixed (T* first = source)
        {
            Copy(At(Whole), InArray(first, Require.NotNull(source)), Whole);
        }
    }

    /// <summary>Copies every element from device memory that has no gaps.</summary>
    public void CopyFrom(DeviceBuffer<T> source, GpuStream? stream = null)
    {
        Copy(At(Whole), InBuffer(Require.NotNull(source)), Whole, stream);
        GC.KeepAlive(source);
    }

    /// <summary>Copies another buffer of the same shape.</summary>
    public void CopyFrom(ShapedBuffer<T> source, GpuStream? stream = null) =>
        CopyFrom(source, Require.NotNull(source).Whole, Whole, stream);

    /// <summary>Copies a region of another buffer into a region of the same size.</summary>
    public void CopyFrom(ShapedBuffer<T> source, BufferRegion from, BufferRegion to, GpuStream? stream = null)
    {
        RequireSameSize(from, to);
        Copy(At(to), Require.NotNull(source).At(from), to, stream);
        GC.KeepAlive(source);
    }

    /// <summary>Queues an upload of every element. Leave the memory untouched until the task ends.</summary>
    public Task CopyFromAsync(ReadOnlyMemory<T> source, GpuStream stream) =>
        Completion.OfCopy(Require.NotNull(stream), source, host =>
            Copy(At(Whole), InSpan((void*)host, source.Length, Whole, 0), Whole, stream));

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
            Copy(InSpan(first, destination.Length, region, rowStride), At(region), region);
        }
    }

    /// <summary>Downloads a region, into rows <paramref name="rowPitch"/> bytes apart at a host address.</summary>
    public void CopyTo(nint destination, long rowPitch, BufferRegion region) =>
        Copy(OnHost((void*)destination, Require.Unsigned(rowPitch)), At(region), region);

    /// <summary>Downloads every element.</summary>
    public void CopyTo(T[,] destination)
    {
        fixed (T* first = destination)
        {
            Copy(InArray(first, Require.NotNull(destination)), At(Whole), Whole);
        }
    }

    /// <summary>Downloads every element.</summary>
    public void CopyTo(T[,,] destination)
    {
        fixed (T* first = destination)
        {
            Copy(InArray(first, Require.NotNull(destination)), At(Whole), Whole);
        }
    }

    /// <summary>Copies every element into device memory that has no gaps.</summary>
    public void CopyTo(DeviceBuffer<T> destination, GpuStream? stream = null)
    {
        Copy(InBuffer(Require.NotNull(destination)), At(Whole), Whole, stream);
        GC.KeepAlive(destination);
    }

    /// <summary>Queues a download of every element. Leave the memory untouched until the task ends.</summary>
    public Task CopyToAsync(Memory<T> destination, GpuStream stream) =>
        Completion.OfCopy<T>(Require.NotNull(stream), destination, host =>
            Copy(InSpan((void*)host, destination.Length, Whole, 0), At(Whole), Whole, stream));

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

    /// <summary>Says where the memory is. The size and the origin are filled in here.</summary>
    private protected abstract gx_place Locate();

    private static void RequireSameSize(BufferRegion one, BufferRegion other)
    {
        if ((one.Width, one.Height, one.Depth) != (other.Width, other.Height, other.Depth))
        {
            throw new ArgumentException(
                $"Cannot copy between {one.Size} and {other.Size} elements: the shapes must match.");
        }
    }

    private static gx_place OnHost(void* first, ulong rowPitch) => new() { host = first, row_pitch = rowPitch };

    private static gx_place InSpan(void* first, int length, BufferRegion region, int rowStride)
    {
        // With gaps the span may run past the last row, and the library checks that the rows fit it.
        if (rowStride == 0 || length == 0)
        {
            Require.SameLength(length, region.Count);
        }

        return OnHost(first, Require.Bytes<T>(rowStride)) with { bytes = Require.Bytes<T>(length) };
    }

    private static bool Fits(int start, int count, int limit) => start >= 0 && count >= 0 && count <= limit - start;

    private gx_place InArray(void* first, Array array)
    {
        int last = array.Rank - 1;
        int depth = array.Rank == 3 ? array.GetLength(0) : 1;
        RequireSameSize(new BufferRegion(0, 0, 0, array.GetLength(last), array.GetLength(last - 1), depth), Whole);
        return OnHost(first, 0);
    }

    private gx_place InBuffer(DeviceBuffer<T> buffer)
    {
        Require.SameLength(buffer.Length, Whole.Count);
        return new gx_place { address = buffer.Address.Value };
    }

    private gx_place At(BufferRegion region, [CallerArgumentExpression(nameof(region))] string? name = null)
    {
        if (!Fits(region.X, region.Width, Width)
            || !Fits(region.Y, region.Height, Height)
            || !Fits(region.Z, region.Depth, Depth))
        {
            throw new ArgumentOutOfRangeException(name, $"{region} does not lie in a buffer of {Whole.Size}.");
        }

        gx_place place = Locate();
        place.origin[0] = Require.Bytes<T>(region.X);
        place.origin[1] = (ulong)region.Y;
        place.origin[2] = (ulong)region.Z;
        return place;
    }

    private void Copy(gx_place to, gx_place from, BufferRegion size, GpuStream? stream = null)
    {
        if (size.Count == 0)
        {
            return;
        }

        to.struct_size = from.struct_size = (uint)sizeof(gx_place);
        ulong rowBytes = Require.Bytes<T>(size.Width);
        Check(stream is null
            ? gx_copy_region(Context, &to, &from, rowBytes, (ulong)size.Height, (ulong)size.Depth)
            : gx_copy_region_async(stream.Handle, &to, &from, rowBytes, (ulong)size.Height, (ulong)size.Depth));
        GC.KeepAlive(this);
    }
}
