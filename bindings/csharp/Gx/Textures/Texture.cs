namespace Gx;

/// <summary>A kernel takes it for a <c>cudaTextureObject_t</c>.</summary>
public sealed unsafe class Texture : GpuResource
{
    private readonly TextureHandle _handle;

    internal Texture(TextureHandle handle) => _handle = handle;

    /// <summary>The <c>cudaTextureObject_t</c>.</summary>
    public ulong NativeHandle
    {
        get
        {
            Check(gx_texture_get_native(_handle, out ulong native));
            return native;
        }
    }

    internal TextureHandle Handle => _handle;

    internal static Texture Over(
        ContextHandle context, ulong address, ulong pitch, gx_texel_shape shape, Sampler? sampler)
    {
        gx_sampler native = Sampler.ToNative(sampler);
        Check(gx_texture_create_over(context, address, pitch, &shape, &native, out TextureHandle texture));
        return new Texture(texture);
    }

    internal override void Describe(out gx_value value) => Arguments.DescribeHandle(_handle, out value);

    private protected override void Release() => _handle.Dispose();
}
