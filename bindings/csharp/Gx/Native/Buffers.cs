using System.Runtime.CompilerServices;

namespace Gx.Native;

/// <summary>Makes the C ABI's typed buffers, whose lengths and bounds the library checks.</summary>
internal static unsafe class Buffers
{
    /// <summary>What a function that gives a buffer writes over.</summary>
    public static gx_buffer Blank => new() { struct_size = (uint)sizeof(gx_buffer) };

    /// <summary>Elements that lie nowhere yet.</summary>
    public static gx_buffer Of<T>(long length)
        where T : unmanaged => Blank with { type = PlainType<T>.RequiredId, length = Require.Unsigned(length) };

    /// <summary>Rows that lie nowhere yet.</summary>
    public static gx_buffer Of<T>(int width, int height, int depth)
        where T : unmanaged
    {
        gx_buffer rows = Of<T>(0) with { rank = depth == 1 ? 2u : 3u };
        rows.shape[0] = Require.Unsigned(width);
        rows.shape[1] = Require.Unsigned(height);
        rows.shape[2] = Require.Unsigned(depth);
        rows.length = rows.shape[0] * rows.shape[1] * rows.shape[2];
        return rows;
    }

    public static gx_buffer Of(GpuBuffer buffer, [CallerArgumentExpression(nameof(buffer))] string? name = null) =>
        Require.NotNull(buffer, name).Native;

    public static gx_buffer OnHost<T>(void* first, long length)
        where T : unmanaged => Of<T>(length) with { host = first };

    public static ulong Bytes(gx_buffer buffer)
    {
        CheckSizes(gx_buffer_get_bytes(&buffer, out ulong bytes));
        return bytes;
    }

    public static gx_buffer Region(gx_buffer whole, BufferRegion region, string? name)
    {
        gx_box box = default;
        box.origin[0] = Require.Unsigned(region.X, name);
        box.origin[1] = Require.Unsigned(region.Y, name);
        box.origin[2] = Require.Unsigned(region.Z, name);
        box.shape[0] = Require.Unsigned(region.Width, name);
        box.shape[1] = Require.Unsigned(region.Height, name);
        box.shape[2] = Require.Unsigned(region.Depth, name);
        CheckSizes(gx_buffer_region(&whole, &box, &whole), name);
        return whole;
    }

    public static gx_buffer Reshape(gx_buffer flat, int width, int height, int depth, int rowStride = 0)
    {
        CheckSizes(gx_buffer_reshape(
            &flat,
            Require.Unsigned(width),
            Require.Unsigned(height),
            Require.Unsigned(depth),
            Require.Unsigned(rowStride),
            &flat));
        return flat;
    }

    public static gx_buffer View<T>(gx_buffer buffer)
        where T : unmanaged
    {
        Check(gx_buffer_view(&buffer, PlainType<T>.RequiredId, &buffer));
        return buffer;
    }

    // A gx_buffer does not keep its memory from a finalizer, so these take the objects that do.

    /// <summary>Checks a call's status, until which the buffers had to live.</summary>
    public static void Finish(int status, object first, object? second = null, object? third = null)
    {
        GC.KeepAlive(first);
        GC.KeepAlive(second);
        GC.KeepAlive(third);
        CheckSizes(status);
    }

    public static void Copy(gx_buffer to, gx_buffer from, GpuStream? stream, GpuResource owner, GpuResource? other = null)
    {
        int status = gx_buffer_copy(&to, &from, stream?.Handle);
        GC.KeepAlive(owner);
        GC.KeepAlive(other);
        CheckSizes(status);
    }

    public static void Convert(
        gx_buffer to, gx_buffer from, double scale, double offset, GpuStream? stream, GpuResource owner)
    {
        int status = gx_buffer_convert(&to, &from, scale, offset, stream?.Handle);
        GC.KeepAlive(owner);
        CheckSizes(status, nameof(scale));
    }

    public static void Fill(gx_buffer buffer, void* value, GpuStream? stream, GpuResource owner)
    {
        int status = gx_buffer_fill(&buffer, value, stream?.Handle);
        GC.KeepAlive(owner);
        Check(status);
    }
}
