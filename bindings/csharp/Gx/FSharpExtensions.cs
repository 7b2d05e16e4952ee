using System.ComponentModel;

namespace Gx;

/// <summary>Overloads for F#, which passes no temporary as an <c>in</c> parameter.</summary>
/// <remarks>C# never chooses them, since the classes' own methods come first.</remarks>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class FSharpExtensions
{
    /// <inheritdoc cref="Kernel.Launch(in Grid, object[])"/>
    public static void Launch(this Kernel kernel, Grid grid, params object?[]? arguments) =>
        Require.NotNull(kernel).Launch(in grid, arguments);

    /// <inheritdoc cref="Kernel.Run(in Grid, object[])"/>
    public static void Run(this Kernel kernel, Grid grid, params object?[]? arguments) =>
        Require.NotNull(kernel).Run(in grid, arguments);

    /// <inheritdoc cref="Kernel.RunAsync(in Grid, object[])"/>
    public static Task RunAsync(this Kernel kernel, Grid grid, params object?[]? arguments) =>
        Require.NotNull(kernel).RunAsync(in grid, arguments);
}
