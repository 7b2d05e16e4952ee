using System.Diagnostics.CodeAnalysis;

namespace Gx;

/// <summary>The kinds of type that a kernel sees.</summary>
[SuppressMessage("Naming", "CA1720", Justification = "These are the names of types.")]
public enum TypeLayoutKind
{
    /// <summary>Only the size is known, or nothing if that is 0, as for <c>void</c>.</summary>
    Opaque = GX_LAYOUT_OPAQUE,

    /// <summary>A number.</summary>
    Number = GX_LAYOUT_NUMBER,

    /// <summary>A pointer.</summary>
    Pointer = GX_LAYOUT_POINTER,

    /// <summary>An array held inline.</summary>
    Array = GX_LAYOUT_ARRAY,

    /// <summary>A struct or a class.</summary>
    Struct = GX_LAYOUT_STRUCT,

    /// <summary>A <c>cudaTextureObject_t</c>.</summary>
    Texture = GX_LAYOUT_TEXTURE,

    /// <summary>A <c>cudaSurfaceObject_t</c>.</summary>
    Surface = GX_LAYOUT_SURFACE,

    /// <summary>PTX's integer: of unknown sign, and at 8 bytes perhaps a pointer.</summary>
    Bits = GX_LAYOUT_BITS,
}

/// <summary>A type as the kernel sees it. Layouts form cycles only through pointers.</summary>
public sealed class TypeLayout
{
    internal unsafe TypeLayout(in gx_layout layout)
    {
        Kind = (TypeLayoutKind)layout.kind;
        Number = (NumberType)layout.number;
        Name = Utf8.Read(layout.name);
        Size = (long)layout.size;
        Alignment = (long)layout.alignment;
        Length = (long)layout.length;
        IsElementConst = layout.element_is_const != 0;
    }

    /// <summary>What kind of type it is.</summary>
    public TypeLayoutKind Kind { get; }

    /// <summary>Which number it is, if it is one.</summary>
    public NumberType Number { get; }

    /// <summary>Its name in C++.</summary>
    public string Name { get; }

    /// <summary>Its size in bytes.</summary>
    public long Size { get; }

    /// <summary>Its alignment in bytes.</summary>
    public long Alignment { get; }

    /// <summary>What a pointer points to, or an array holds.</summary>
    public TypeLayout? Element { get; internal set; }

    /// <summary>Whether that is const.</summary>
    public bool IsElementConst { get; }

    /// <summary>The number of an array's elements.</summary>
    public long Length { get; }

    /// <summary>A struct's fields.</summary>
    public IReadOnlyList<LayoutMember> Fields { get; internal set; } = [];

    /// <summary>The name.</summary>
    public override string ToString() => Name;
}

/// <summary>A parameter, or a struct's field.</summary>
public sealed class LayoutMember
{
    internal LayoutMember(string name, long offset, TypeLayout type)
    {
        Name = name;
        Offset = offset;
        Type = type;
    }

    /// <summary>Empty if it is not known.</summary>
    public string Name { get; }

    /// <summary>Bytes from the start of the struct, or of the parameters.</summary>
    public long Offset { get; }

    /// <summary>Its type.</summary>
    public TypeLayout Type { get; }
}
