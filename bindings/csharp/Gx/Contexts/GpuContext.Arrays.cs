namespace Gx;

public sealed unsafe partial class GpuContext
{
    /// <summary>Makes a CUDA array for textures and surfaces. Leave out the dimensions that it lacks.</summary>
    /// <typeparam name="T">An 8, 16 or 32-bit integer, half or float, or a struct of two or four.</typeparam>
    public TexelArray<T> CreateArray<T>(int width, int height = 0, int depth = 0)
        where T : unmanaged => CreateArray<T>(Texels.ShapeOf<T>(width, height, depth), 0, 1);

    /// <summary>Makes an array for <c>tex2DLod</c> and its like, by default with every level that fits.</summary>
    /// <remarks>Fill each level, through <see cref="TexelArray{T}.GetLevel"/>.</remarks>
    public TexelArray<T> CreateMipmappedArray<T>(int width, int height = 0, int depth = 0, int levels = int.MaxValue)
        where T : unmanaged => CreateArray<T>(Texels.ShapeOf<T>(width, height, depth), 0, levels);

    /// <summary>Makes an array for <c>tex2DLayered</c>, or with a height of 0, <c>tex1DLayered</c>.</summary>
    public TexelArray<T> CreateLayeredArray<T>(int width, int height, int layers, int levels = 1)
        where T : unmanaged => CreateArray<T>(Texels.ShapeOf<T>(width, height, layers), GX_ARRAY_LAYERED, levels);

    /// <summary>Makes an array for <c>texCubemap</c>, or with layers, <c>texCubemapLayered</c>.</summary>
    /// <remarks>Each cube is six slices: +x, -x, +y, -y, +z and -z.</remarks>
    public TexelArray<T> CreateCubeArray<T>(int side, int layers = 0, int levels = 1)
        where T : unmanaged
    {
        long faces = 6L * Math.Max(Require.Unsigned(layers), 1);
        uint flags = GX_ARRAY_CUBE | (layers != 0 ? GX_ARRAY_LAYERED : 0u);
        return CreateArray<T>(Texels.ShapeOf<T>(side, side, faces), flags, levels);
    }

    private TexelArray<T> CreateArray<T>(gx_texel_shape shape, uint flags, int levels)
        where T : unmanaged
    {
        shape.flags = flags;
        shape.levels = Require.Positive(levels);
        int status = gx_array_create(Handle, &shape, out ArrayHandle array);
        Check(CollectedAfter(status) ? gx_array_create(Handle, &shape, out array) : status);
        return TexelArray<T>.Of(Handle, array);
    }
}
