namespace Gx;

/// <summary>The size of a grid or a block. A number or a tuple converts to it.</summary>
/// <param name="X">The size along x.</param>
/// <param name="Y">The size along y.</param>
/// <param name="Z">The size along z.</param>
public readonly record struct Dim3(int X, int Y = 1, int Z = 1)
{
    /// <summary>A size in one dimension.</summary>
    public static implicit operator Dim3(int x) => new(x);

    /// <summary>A size in two dimensions.</summary>
    public static implicit operator Dim3((int X, int Y) size) => new(size.X, size.Y);

    /// <summary>A size in three dimensions.</summary>
    public static implicit operator Dim3((int X, int Y, int Z) size) => new(size.X, size.Y, size.Z);
}
