namespace Gx;

/// <summary>A rectangle or a box of elements in a <see cref="ShapedBuffer{T}"/>.</summary>
/// <param name="X">The first column.</param>
/// <param name="Y">The first row.</param>
/// <param name="Z">The first slice.</param>
/// <param name="Width">The number of columns.</param>
/// <param name="Height">The number of rows.</param>
/// <param name="Depth">The number of slices.</param>
public readonly record struct BufferRegion(int X, int Y, int Z, int Width, int Height, int Depth)
{
    /// <summary>A rectangle in the first slice.</summary>
    public BufferRegion(int x, int y, int width, int height)
        : this(x, y, 0, width, height, 1)
    {
    }

    internal long Count => (long)Width * Height * Depth;
}
