using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Gx.Typed;

/// <summary>For the generated structs' arrays, where the framework or the language has no inline arrays.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class InlineElements
{
    /// <summary>One of the <paramref name="length"/> elements that start at <paramref name="first"/>.</summary>
    public static ref T At<T>(ref T first, int index, int length)
        where T : unmanaged
    {
        if ((uint)index >= (uint)length)
        {
            throw new ArgumentOutOfRangeException(nameof(index), index, $"The array has {length} elements.");
        }

        return ref Unsafe.Add(ref first, index);
    }
}
