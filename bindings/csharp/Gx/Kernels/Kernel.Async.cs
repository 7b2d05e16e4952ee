using System.Diagnostics.CodeAnalysis;

namespace Gx;

[SuppressMessage("Design", "CA1068", Justification = "Nothing can follow a params array.")]
public sealed unsafe partial class Kernel
{
    /// <summary>As <see cref="Run(in Grid, object[])"/>, but no thread waits for the device.</summary>
    /// <remarks>
    /// The host data is uploaded before this returns. Leave it untouched until the task ends. A
    /// <see cref="CancellationToken"/> may come before the arguments or after them. Cancelling ends the wait: the
    /// kernel still runs, but nothing is copied back, and the data is yours again at once.
    /// </remarks>
    /// <exception cref="GxMismatchException">The arguments do not fit the parameters.</exception>
    public Task RunAsync(in Grid grid, params object?[]? arguments) =>
        arguments is { Length: > 0 } && arguments[arguments.Length - 1] is CancellationToken token
            ? RunAsync(grid, token, arguments.Take(arguments.Length - 1).ToArray())
            : RunAsync(grid, CancellationToken.None, arguments);

    /// <inheritdoc cref="RunAsync(in Grid, object[])"/>
    public Task RunAsync(in Grid grid, CancellationToken cancellationToken, params object?[]? arguments)
    {
        Grid launch = grid;
        var tree = new ValueTree(arguments);
        int Queue(IntPtr callback, void* data)
        {
            gx_launch_config config = launch.ToNative();
            int status = gx_run_async(Handle, &config, tree.Values, tree.Count, callback, data);
            GC.KeepAlive(launch.Stream);
            return status;
        }

        bool WriteBack()
        {
            tree.WriteBack();
            return true;
        }

        return new Completion<bool>(WriteBack, tree.Dispose).Start(Queue, cancellationToken);
    }

    /// <inheritdoc cref="RunAsync(in Grid, object[])"/>
    public Task RunAsync(in Grid grid, object?[]? arguments, CancellationToken cancellationToken) =>
        RunAsync(grid, cancellationToken, arguments);

    // Without these overloads, C# would spread a lone float[][] into one argument for each row.

    /// <inheritdoc cref="RunAsync(in Grid, object[])"/>
    public Task RunAsync<T>(in Grid grid, T argument) => RunAsync(grid, new object?[] { argument });

    /// <inheritdoc cref="RunAsync(in Grid, object[])"/>
    public Task RunAsync<T>(in Grid grid, CancellationToken cancellationToken, T argument) =>
        RunAsync(grid, cancellationToken, new object?[] { argument });

    /// <inheritdoc cref="RunAsync(in Grid, object[])"/>
    public Task RunAsync<T>(in Grid grid, T argument, CancellationToken cancellationToken) =>
        RunAsync(grid, cancellationToken, new object?[] { argument });
}
