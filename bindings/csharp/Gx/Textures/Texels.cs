namespace Gx;

/// <summary>Reads an element type as the channels of a texel.</summary>
internal static unsafe class Texels
{
    /// <summary>What a launch is told when it is given a bare array.</summary>
    public static readonly byte* NotAnArgument = Utf8.Copy("a TexelArray, and not its texture or surface");

    public static gx_texel_shape ShapeOf<T>(long width, long height, long depth)
        where T : unmanaged
    {
        (uint type, int channels) = ChannelsOf(PlainType.Of(typeof(T))) ?? throw new NotSupportedException(
            $"{Reflection.NameOf(typeof(T))} cannot be a texel. Use a number, or a struct of two or four " +
            "numbers of one type, such as Float4.");
        return new gx_texel_shape
        {
            struct_size = (uint)sizeof(gx_texel_shape),
            type = type,
            channels = (uint)channels,
            width = Require.Unsigned(width),
            height = Require.Unsigned(height),
            depth = Require.Unsigned(depth),
        };
    }

    private static (uint Type, int Channels)? ChannelsOf(PlainType? texel)
    {
        if (texel is null)
        {
            return null;
        }

        PlainType channel = texel.Members.Length == 0 ? texel : texel.Members[0].Type;
        bool isUniform = texel.Members.All(member => member.Type.Id == channel.Id)
            && (channel == texel || texel.Members.Sum(member => member.Size) == texel.Size);
        return isUniform && channel.Id < GX_TYPE_POINTER ? (channel.Id, texel.Size / channel.Size) : null;
    }
}
