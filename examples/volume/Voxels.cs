using System.Runtime.InteropServices;

namespace Gx.Volume;

/// <summary>A volume's values, x first, spread over the whole 16-bit range.</summary>
internal sealed record Voxels(ushort[] Values, Dim3 Size)
{
    /// <summary>How far out there is anything to see, as a share of the way to the corners.</summary>
    public float Reach { get; private init; } = 1;

    /// <summary>Reads unsigned 8-bit or little-endian 16-bit values. The file's length says which.</summary>
    public static Voxels Read(FileInfo file, Dim3 size)
    {
        double count = (double)size.X * size.Y * size.Z;
        if (file.Length != count && file.Length != 2 * count)
        {
            throw new InvalidDataException(
                $"{file.Name} has {file.Length} bytes, but {size.X} × {size.Y} × {size.Z} voxels take " +
                $"{count} at 8 bits or {2 * count} at 16. Check --dimensions.");
        }

        byte[] bytes = File.ReadAllBytes(file.FullName);
        float[] values = bytes.Length == count
            ? Array.ConvertAll(bytes, value => (float)value)
            : Array.ConvertAll(MemoryMarshal.Cast<byte, ushort>(bytes).ToArray(), value => (float)value);
        return Spread(values, size);
    }

    /// <summary>Where the electron of an excited hydrogen atom is found: the orbital n = 6, l = 4, m = 3.</summary>
    public static Voxels Orbital(int side)
    {
        float[] values = new float[side * side * side];
        float Coordinate(int index) => ((2 * index) + 1f - side) / side;
        Parallel.For(0, side * side, row =>
        {
            for (int x = 0; x < side; x++)
            {
                values[(row * side) + x] = Amplitude(Coordinate(x), Coordinate(row % side), Coordinate(row / side));
            }
        });
        return Spread(values, (side, side, side)) with { Reach = 0.51f };
    }

    private static float Amplitude(float x, float y, float z)
    {
        const float Scale = 25;
        float radius = MathF.Sqrt((x * x) + (y * y) + (z * z));
        float angular = x * ((x * x) - (3 * y * y)) * z;
        float radial = (10 - (Scale * radius)) * MathF.Exp(-Scale * radius / 2);
        return MathF.Abs(angular * radial);
    }

    private static Voxels Spread(float[] values, Dim3 size)
    {
        float lowest = values.Min();
        float range = values.Max() - lowest;
        float scale = range > 0 ? ushort.MaxValue / range : 0;
        return new Voxels(Array.ConvertAll(values, value => (ushort)((value - lowest) * scale)), size);
    }
}
