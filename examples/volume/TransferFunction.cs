using System.Numerics;

namespace Gx.Volume;

/// <summary>Turns values into shells of coloured glass, from cool outside to hot inside.</summary>
internal static class TransferFunction
{
    private const int Entries = 1024;

    private static readonly Shell[] s_shells =
    [
        new(Value: 0.230f, Width: 0.004f, Density: 0.09f, new Vector3(0.02f, 0.14f, 1.00f)),
        new(Value: 0.350f, Width: 0.005f, Density: 0.14f, new Vector3(0.01f, 0.65f, 0.95f)),
        new(Value: 0.460f, Width: 0.005f, Density: 0.30f, new Vector3(1.10f, 0.02f, 0.25f)),
        new(Value: 0.510f, Width: 0.004f, Density: 3.00f, new Vector3(2.20f, 0.55f, 0.02f)),
    ];

    /// <summary>For each value, the colour and density of all that a ray crosses on its way up from 0.</summary>
    public static Vector4[] Table() => [.. Enumerable.Range(0, Entries).Select(i => TotalUpTo((i + 0.5f) / Entries))];

    private static Vector4 TotalUpTo(float value)
    {
        Vector4 total = Vector4.Zero;
        foreach (Shell shell in s_shells)
        {
            float crossed = (1 + MathF.Tanh((value - shell.Value) / shell.Width)) / 2;
            total += new Vector4(shell.Colour, 1) * (shell.Density * crossed);
        }

        return total;
    }

    private readonly record struct Shell(float Value, float Width, float Density, Vector3 Colour);
}
