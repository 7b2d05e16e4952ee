namespace Gx;

/// <summary>What kernels do with an OpenGL object.</summary>
public enum GLAccess
{
    /// <summary>They read and write it.</summary>
    ReadWrite = GX_GL_READ_WRITE,

    /// <summary>They only read it.</summary>
    ReadOnly = GX_GL_READ_ONLY,

    /// <summary>They overwrite all of it.</summary>
    WriteDiscard = GX_GL_WRITE_DISCARD,
}

/// <summary>An OpenGL object that kernels may use. Use and dispose it with its OpenGL context current.</summary>
public abstract class GLResource : IDisposable
{
    private readonly ContextReference _context;

    private protected GLResource(ContextHandle context, GlResourceHandle handle)
    {
        _context = new ContextReference(context);
        Handle = handle;
    }

    private protected ContextHandle Context => _context.Context;

    private protected GlResourceHandle Handle { get; }

    /// <summary>Ends the sharing. The OpenGL object itself remains.</summary>
    public void Dispose()
    {
        Handle.Dispose();
        _context.Dispose();
        GC.SuppressFinalize(this);
    }
}

/// <summary>An OpenGL buffer that kernels may use.</summary>
public sealed unsafe class GLBuffer : GLResource
{
    internal GLBuffer(ContextHandle context, GlResourceHandle handle)
        : base(context, handle) { }

    /// <summary>Takes the buffer from OpenGL. Disposing the result gives it back, after the queued work.</summary>
    public DeviceBuffer<T> Map<T>()
        where T : unmanaged
    {
        Check(gx_gl_map_buffer(Handle, out ulong address, out ulong bytes));
        var memory = BufferHandle.Borrow(Context, address);
        return new DeviceBuffer<T>(memory, (long)bytes / sizeof(T), new GLMapping(Handle));
    }
}

/// <summary>An OpenGL texture that kernels may use.</summary>
public sealed unsafe class GLTexture : GLResource
{
    internal GLTexture(ContextHandle context, GlResourceHandle handle)
        : base(context, handle) { }

    /// <summary>Takes the texture from OpenGL. Disposing the result gives it back, after the queued work.</summary>
    /// <typeparam name="T">The texture's own texel, such as <see cref="UChar4"/> for <c>GL_RGBA8</c>.</typeparam>
    public TexelArray<T> Map<T>()
        where T : unmanaged
    {
        gx_texel_shape wanted = Texels.ShapeOf<T>(0, 0, 0);
        Check(gx_gl_map_texture(Handle, out ArrayHandle array));
        var mapping = new GLMapping(Handle);
        try
        {
            gx_texel_shape shape = wanted;
            Check(gx_array_get_shape(array, &shape));
            return (shape.type, shape.channels) == (wanted.type, wanted.channels)
                ? new TexelArray<T>(Context, array, shape, mapping)
                : throw new GxMismatchException(
                    $"Cannot map the texture as {Reflection.NameOf(typeof(T))}: " +
                    $"its texels are {shape.channels} × {(NumberType)shape.type}.", 0);
        }
        catch
        {
            array.Dispose();
            mapping.Dispose();
            throw;
        }
    }
}

/// <summary>Unmaps a resource once. It has no finalizer, whose thread would lack the OpenGL context.</summary>
internal sealed class GLMapping(GlResourceHandle resource) : IDisposable
{
    private GlResourceHandle? _resource = resource;

    public void Dispose()
    {
        if (Interlocked.Exchange(ref _resource, null) is { IsClosed: false } mapped)
        {
            Check(gx_gl_unmap(mapped));
        }
    }
}
