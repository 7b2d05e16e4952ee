using System.Text;

namespace Gx;

/// <summary>One of the things that <see cref="GpuContext.Link"/> joins.</summary>
public sealed class LinkInput
{
    private readonly uint _kind;
    private readonly string? _name;
    private readonly ReadOnlyMemory<byte> _data;

    private LinkInput(uint kind, string? name, ReadOnlyMemory<byte> data)
    {
        _kind = kind;
        _name = name;
        _data = data;
    }

    /// <summary>A file: source if its name ends in .cu, else an image.</summary>
    public static LinkInput FromFile(string path) => new(GX_INPUT_FILE, Require.NotNull(path), default);

    /// <summary>CUDA C++, and what messages call it.</summary>
    public static LinkInput FromSource(string source, string? name = null) =>
        new(GX_INPUT_SOURCE, name, Encoding.UTF8.GetBytes(Require.NotNull(source)));

    /// <summary>PTX, a cubin, a fatbin, an object, a library or a .gxm file, and what messages call it.</summary>
    public static LinkInput FromImage(ReadOnlyMemory<byte> image, string? name = null) =>
        new(GX_INPUT_IMAGE, name, image);

    internal unsafe gx_link_input ToNative(Scratch scratch) => new()
    {
        kind = _kind,
        name = scratch.Text(_name),
        data = scratch.Keep(_data.Pin()),
        bytes = (ulong)_data.Length,
    };
}
