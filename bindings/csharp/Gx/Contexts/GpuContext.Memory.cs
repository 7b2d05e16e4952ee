using System.Buffers;

namespace Gx;

public sealed unsafe partial class GpuContext
{
    /// <summary>Allocates device memory, which is not cleared.</summary>
    public DeviceBuffer<T> Allocate<T>(long length)
        where T : unmanaged =>
        new(BufferHandle.Allocate(Handle, PlainType<T>.RequiredId, Require.Unsigned(length), sizeof(T)), length);

    /// <summary>Copies values to new device memory.</summary>
    public DeviceBuffer<T> Upload<T>(ReadOnlySpan<T> values)
        where T : unmanaged
    {
        fixed (T* first = values)
        {
            return Upload<T>((nint)first, values.Length);
        }
    }

    /// <inheritdoc cref="Upload{T}(ReadOnlySpan{T})"/>
    public DeviceBuffer<T> Upload<T>(Span<T> values)
        where T : unmanaged => Upload((ReadOnlySpan<T>)values);

    /// <inheritdoc cref="Upload{T}(ReadOnlySpan{T})"/>
    public DeviceBuffer<T> Upload<T>(T[] values)
        where T : unmanaged => Upload(new ReadOnlySpan<T>(Require.NotNull(values)));

    /// <summary>Copies <paramref name="length"/> values from a host address to new device memory.</summary>
    public DeviceBuffer<T> Upload<T>(nint source, long length)
        where T : unmanaged => Filled(Allocate<T>(length), buffer => buffer.CopyFrom(source, length));

    /// <summary>Uploads numbers as another type: each becomes value × scale + offset.</summary>
    /// <inheritdoc cref="DeviceBuffer{T}.ConvertFrom{THost}(nint, long, double, double)" path="/remarks"/>
    public DeviceBuffer<TDevice> Upload<THost, TDevice>(nint source, long length, double scale = 1, double offset = 0)
        where THost : unmanaged
        where TDevice : unmanaged =>
        Filled(Allocate<TDevice>(length), buffer => buffer.ConvertFrom<THost>(source, length, scale, offset));

    /// <inheritdoc cref="Upload{THost, TDevice}(nint, long, double, double)"/>
    public DeviceBuffer<TDevice> Upload<THost, TDevice>(ReadOnlySpan<THost> values, double scale = 1, double offset = 0)
        where THost : unmanaged
        where TDevice : unmanaged
    {
        fixed (THost* first = values)
        {
            return Upload<THost, TDevice>((nint)first, values.Length, scale, offset);
        }
    }

    /// <summary>Allocates rows that are aligned as kernels and textures want, and not cleared.</summary>
    public PitchedBuffer<T> AllocatePitched<T>(int width, int height, int depth = 1)
        where T : unmanaged
    {
        gx_buffer rows = Buffers.Of<T>(width, height, depth);
        var memory = BufferHandle.AllocatePitched(Handle, &rows);
        return new PitchedBuffer<T>(memory, rows, ownsMemory: true);
    }

    /// <summary>Copies an array, indexed [y, x], to new pitched memory.</summary>
    public PitchedBuffer<T> Upload<T>(T[,] values)
        where T : unmanaged =>
        Filled(
            AllocatePitched<T>(Require.NotNull(values).GetLength(1), values.GetLength(0)),
            to => to.CopyFrom(values));

    /// <summary>Copies an array, indexed [z, y, x], to new pitched memory.</summary>
    public PitchedBuffer<T> Upload<T>(T[,,] values)
        where T : unmanaged =>
        Filled(
            AllocatePitched<T>(Require.NotNull(values).GetLength(2), values.GetLength(1), values.GetLength(0)),
            to => to.CopyFrom(values));

    /// <summary>Copies an array to new memory with no gaps, where [y, x] is element y × width + x.</summary>
    public DeviceBuffer<T> UploadDense<T>(T[,] values)
        where T : unmanaged
    {
        fixed (T* first = Require.NotNull(values))
        {
            return Upload<T>((nint)first, values.LongLength);
        }
    }

    /// <summary>Copies an array, indexed [z, y, x], to new memory with no gaps.</summary>
    public DeviceBuffer<T> UploadDense<T>(T[,,] values)
        where T : unmanaged
    {
        fixed (T* first = Require.NotNull(values))
        {
            return Upload<T>((nint)first, values.LongLength);
        }
    }

    /// <summary>Wraps device memory that another library owns. Disposing the result frees nothing.</summary>
    public DeviceBuffer<T> Borrow<T>(DevicePointer address, long length)
        where T : unmanaged
    {
        gx_buffer found = Buffers.Blank;
        CheckSizes(gx_buffer_borrow(Handle, PlainType<T>.RequiredId, address.Value, Require.Unsigned(length), &found));
        return new DeviceBuffer<T>(BufferHandle.Borrow(Handle, address.Value), length);
    }

    /// <summary>Allocates host memory that the device reaches directly. It is not cleared.</summary>
    public HostBuffer<T> AllocateHost<T>(long length, HostMemoryKind kind = HostMemoryKind.Pinned)
        where T : unmanaged
    {
        Check(gx_host_alloc(Handle, Require.Bytes<T>(length), (uint)kind, out HostMemoryHandle memory));
        return new HostBuffer<T>(this, memory, length, default);
    }

    /// <summary>Pins and maps your own memory, until the result is disposed.</summary>
    public HostBuffer<T> Register<T>(Memory<T> memory)
        where T : unmanaged
    {
        MemoryHandle pin = Pins.Of<T>(memory);
        try
        {
            return Register<T>(pin, memory.Length);
        }
        catch
        {
            pin.Dispose();
            throw;
        }
    }

    /// <summary>Pins and maps your own native memory, which must outlive the result.</summary>
    public HostBuffer<T> Register<T>(nint memory, long length)
        where T : unmanaged => Register<T>(new MemoryHandle((void*)memory), length);

    /// <summary>Shares an OpenGL buffer with kernels. Its OpenGL context must be current.</summary>
    public GLBuffer RegisterGLBuffer(uint buffer, GLAccess access = GLAccess.ReadWrite)
    {
        Check(gx_gl_register_buffer(Handle, buffer, (uint)access, out GlResourceHandle resource));
        return new GLBuffer(Handle, resource);
    }

    /// <summary>Shares an OpenGL texture with kernels. Its OpenGL context must be current.</summary>
    /// <param name="texture">The texture's name in OpenGL.</param>
    /// <param name="target">OpenGL's target, such as <c>GL_TEXTURE_2D</c>.</param>
    /// <param name="access">What kernels do with it.</param>
    public GLTexture RegisterGLTexture(uint texture, uint target, GLAccess access = GLAccess.ReadWrite)
    {
        Check(gx_gl_register_texture(Handle, texture, target, (uint)access, out GlResourceHandle resource));
        return new GLTexture(Handle, resource);
    }

    internal static TBuffer Filled<TBuffer>(TBuffer buffer, Action<TBuffer> fill)
        where TBuffer : GpuResource
    {
        try
        {
            fill(buffer);
            return buffer;
        }
        catch
        {
            buffer.Dispose();
            throw;
        }
    }

    private HostBuffer<T> Register<T>(MemoryHandle pin, long length)
        where T : unmanaged
    {
        Check(gx_host_register(Handle, pin.Pointer, Require.Bytes<T>(length), out HostMemoryHandle memory));
        return new HostBuffer<T>(this, memory, length, pin);
    }
}
