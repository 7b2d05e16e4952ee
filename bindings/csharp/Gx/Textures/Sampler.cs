namespace Gx;

/// <summary>What a texture gives outside its edges.</summary>
public enum AddressMode
{
    /// <summary>The nearest texel.</summary>
    Clamp = GX_ADDRESS_CLAMP,

    /// <summary>The texture, repeated. As in CUDA, it clamps unless coordinates are normalised.</summary>
    Wrap = GX_ADDRESS_WRAP,

    /// <summary>The texture, reflected. As in CUDA, it clamps unless coordinates are normalised.</summary>
    Mirror = GX_ADDRESS_MIRROR,

    /// <summary><see cref="Sampler.BorderColor"/>.</summary>
    Border = GX_ADDRESS_BORDER,
}

/// <summary>How a texture is read. By default: the nearest texel, unchanged, clamped at the edges.</summary>
public sealed class Sampler
{
    /// <summary>Blends neighbouring texels. Integer texels also need <see cref="NormalizedRead"/>.</summary>
    public bool LinearFilter { get; set; }

    /// <summary>Coordinates run from 0 to 1, whatever the size.</summary>
    public bool NormalizedCoordinates { get; set; }

    /// <summary>8 and 16-bit integers read as floats up to 1.</summary>
    public bool NormalizedRead { get; set; }

    /// <summary>The mode along x, and along the other axes unless they have their own.</summary>
    public AddressMode AddressMode { get; set; }

    /// <summary>The mode along y.</summary>
    public AddressMode? AddressModeY { get; set; }

    /// <summary>The mode along z.</summary>
    public AddressMode? AddressModeZ { get; set; }

    /// <summary>What <see cref="AddressMode.Border"/> gives.</summary>
    public Float4 BorderColor { get; set; }

    /// <summary>Blends a mipmap's two nearest levels. Integer texels also need <see cref="NormalizedRead"/>.</summary>
    public bool BlendLevels { get; set; }

    /// <summary>What is added to each fetch's level of detail.</summary>
    public float LevelBias { get; set; }

    /// <summary>The finest level of a mipmap that is read.</summary>
    public float MinLevel { get; set; }

    /// <summary>The coarsest level of a mipmap that is read. 0 means the last.</summary>
    public float MaxLevel { get; set; }

    internal static unsafe gx_sampler ToNative(Sampler? sampler)
    {
        sampler ??= new Sampler();
        var native = new gx_sampler
        {
            struct_size = (uint)sizeof(gx_sampler),
            flags = (sampler.LinearFilter ? GX_TEXTURE_LINEAR_FILTER : 0u)
                | (sampler.NormalizedCoordinates ? GX_TEXTURE_NORMALIZED_COORDINATES : 0u)
                | (sampler.NormalizedRead ? GX_TEXTURE_NORMALIZED_READ : 0u)
                | (sampler.BlendLevels ? GX_TEXTURE_BLEND_LEVELS : 0u),
            level_bias = sampler.LevelBias,
            min_level = sampler.MinLevel,
            max_level = sampler.MaxLevel,
        };
        native.address_modes[0] = (uint)sampler.AddressMode;
        native.address_modes[1] = (uint)(sampler.AddressModeY ?? sampler.AddressMode);
        native.address_modes[2] = (uint)(sampler.AddressModeZ ?? sampler.AddressMode);
        *(Float4*)native.border_color = sampler.BorderColor;
        return native;
    }
}
