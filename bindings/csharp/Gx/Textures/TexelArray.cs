namespace Gx;

/// <summary>A CUDA array: texels in the device's own order, which kernels reach by a texture or surface.</summary>
/// <remarks>
/// Layers and a cube's faces are its slices. Copies and surfaces reach level 0 of a mipmap, and textures all its
/// levels.
/// </remarks>
public sealed unsafe class TexelArray<T> : ShapedBuffer<T>
    where T : unmanaged
{
    private readonly ContextReference _context;
    private readonly ArrayHandle _array;
    private readonly GLMapping? _mapping;

    internal TexelArray(ContextHandle context, ArrayHandle array, in gx_texel_shape shape, GLMapping? mapping = null)
        : base((int)shape.width, Math.Max(1, (int)shape.height), Math.Max(1, (int)shape.depth))
    {
        _context = new ContextReference(context);
        _array = array;
        _mapping = mapping;
        Levels = Math.Max(1, (int)shape.levels);
    }

    /// <summary>The levels of a mipmap, or 1.</summary>
    public int Levels { get; }

    internal override ContextHandle Context => _context.Context;

    internal override gx_buffer Native => Buffers.Of<T>(Width, Height, Depth) with
    {
        context = GxHandle.ValueOf(_context.Context),
        array = GxHandle.ValueOf(_array),
    };

    /// <summary>Gives one level of a mipmap, counted from 0, which keeps its memory alive.</summary>
    public TexelArray<T> GetLevel(int level)
    {
        Check(gx_array_get_level(_array, Require.Unsigned(level), out ArrayHandle array));
        return Of(_context.Context, array);
    }

    /// <summary>Makes a texture that reads the array, and keeps its memory alive.</summary>
    public Texture CreateTexture(Sampler? sampler = null)
    {
        gx_sampler native = Sampler.ToNative(sampler);
        Check(gx_texture_create(_array, &native, out TextureHandle texture));
        return new Texture(texture);
    }

    /// <summary>Makes a surface that reads and writes the array, and keeps its memory alive.</summary>
    public Surface CreateSurface()
    {
        Check(gx_surface_create(_array, out SurfaceHandle surface));
        return new Surface(surface);
    }

    internal static TexelArray<T> Of(ContextHandle context, ArrayHandle array)
    {
        var shape = new gx_texel_shape { struct_size = (uint)sizeof(gx_texel_shape) };
        Check(gx_array_get_shape(array, &shape));
        return new TexelArray<T>(context, array, shape);
    }

    internal override void Describe(out gx_value value) =>
        value = new gx_value { kind = GX_VALUE_UNSUPPORTED, data = Texels.NotAnArgument };

    private protected override void Release()
    {
        _array.Dispose();
        _context.Dispose();
        _mapping?.Dispose();
    }
}
