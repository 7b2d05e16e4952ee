using System.Diagnostics.CodeAnalysis;

namespace Gx;

/// <summary>A type of number, as a kernel sees it.</summary>
[SuppressMessage("Naming", "CA1720", Justification = "These are the names of types.")]
public enum NumberType
{
    /// <summary>Not a number, or not known.</summary>
    None = GX_TYPE_UNKNOWN,

    /// <summary><c>bool</c>, which is one byte.</summary>
    Bool = GX_TYPE_BOOL,

    /// <summary>Plain <c>char</c>, which matches either sign.</summary>
    PlainChar = GX_TYPE_CHAR,

    /// <summary><c>signed char</c>.</summary>
    Signed8 = GX_TYPE_INT8,

    /// <summary><c>unsigned char</c>.</summary>
    Unsigned8 = GX_TYPE_UINT8,

    /// <summary><c>short</c>.</summary>
    Signed16 = GX_TYPE_INT16,

    /// <summary><c>unsigned short</c>.</summary>
    Unsigned16 = GX_TYPE_UINT16,

    /// <summary><c>int</c>.</summary>
    Signed32 = GX_TYPE_INT32,

    /// <summary><c>unsigned int</c>.</summary>
    Unsigned32 = GX_TYPE_UINT32,

    /// <summary><c>long long</c>.</summary>
    Signed64 = GX_TYPE_INT64,

    /// <summary><c>unsigned long long</c>.</summary>
    Unsigned64 = GX_TYPE_UINT64,

    /// <summary><c>__half</c>.</summary>
    Float16 = GX_TYPE_FLOAT16,

    /// <summary><c>__nv_bfloat16</c>.</summary>
    BFloat16 = GX_TYPE_BFLOAT16,

    /// <summary><c>float</c>.</summary>
    Float32 = GX_TYPE_FLOAT32,

    /// <summary><c>double</c>.</summary>
    Float64 = GX_TYPE_FLOAT64,
}
