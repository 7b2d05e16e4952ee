namespace Gx;

/// <summary>A <c>__global__</c> function. It belongs to its module, and ends with it.</summary>
public sealed unsafe partial class Kernel
{
    private readonly gx_kernel_info _info;

    internal Kernel(KernelHandle handle)
    {
        Handle = handle;
        var info = new gx_kernel_info { struct_size = (uint)sizeof(gx_kernel_info) };
        Check(gx_kernel_get_info(handle, &info));
        _info = info;
        Signature = new KernelSignature(*info.signature);
    }

    /// <summary>The kernel's name and parameters.</summary>
    public KernelSignature Signature { get; }

    /// <summary>The most threads that a block of this kernel can have.</summary>
    public int MaxThreadsPerBlock => (int)_info.max_threads_per_block;

    /// <summary>The registers that each thread uses.</summary>
    public int Registers => (int)_info.registers;

    /// <summary>The local memory that each thread uses.</summary>
    public int LocalBytes => (int)_info.local_bytes;

    /// <summary>The shared memory that the kernel declares with a size.</summary>
    public int StaticSharedBytes => (int)_info.static_shared_bytes;

    /// <summary>The most that <see cref="Grid.WithSharedBytes"/> can ask for.</summary>
    public int MaxDynamicSharedBytes => (int)_info.max_dynamic_shared_bytes;

    internal KernelHandle Handle { get; }

    /// <summary>The block size that fills the device best.</summary>
    public int SuggestBlockSize(int sharedBytes = 0)
    {
        Check(gx_kernel_suggest_block(Handle, Require.Unsigned(sharedBytes), out uint threads));
        return (int)threads;
    }

    /// <summary>How many such blocks one multiprocessor runs at once.</summary>
    public int GetOccupancy(int blockSize, int sharedBytes = 0)
    {
        Check(gx_kernel_get_occupancy(
            Handle, Require.Positive(blockSize), Require.Unsigned(sharedBytes), out uint blocks));
        return (int)blocks;
    }

    /// <summary>Checks the arguments against the kernel's parameters, and queues a launch.</summary>
    /// <remarks>
    /// Up to 16 numbers, plain structs, buffers, textures, surfaces and mirrors are passed with no boxing or
    /// allocation, as are structs of those, with up to 64 fields in all. Host arrays need <see cref="Run(in Grid, object[])"/>.
    /// </remarks>
    /// <exception cref="GxMismatchException">The arguments do not fit the parameters.</exception>
    public void Launch(in Grid grid) => LaunchValues(grid, null, 0);

    /// <summary>Queues a launch with any number of boxed arguments, checked in the same way.</summary>
    public void Launch(in Grid grid, params object?[]? arguments)
    {
        using var tree = new ValueTree(arguments);
        LaunchValues(grid, tree.Values, tree.Count);
    }

    /// <summary>Uploads the host data, launches, waits, and copies back what may have changed.</summary>
    /// <remarks>
    /// Arguments may be arrays, lists, and structs or classes that hold them, to any depth. Fields match by
    /// name, ignoring case and underscores. What is behind a pointer to const is not copied back. A struct is
    /// passed as a copy: to see changes to its plain fields, put it in an array of one, or use a class.
    /// </remarks>
    /// <exception cref="GxMismatchException">The arguments do not fit the parameters.</exception>
    public void Run(in Grid grid, params object?[]? arguments)
    {
        using var tree = new ValueTree(arguments);
        gx_launch_config config = grid.ToNative();
        Check(gx_run(Handle, &config, tree.Values, tree.Count));
        GC.KeepAlive(grid.Stream);
        tree.WriteBack();
    }

    // Without this overload, C# would spread a lone float[][] into one argument for each row.

    /// <inheritdoc cref="Run(in Grid, object[])"/>
    public void Run<T>(in Grid grid, T argument) => Run(grid, new object?[] { argument });

    /// <summary>Puts host data on the device, laid out for a parameter, to stay there between launches.</summary>
    /// <param name="parameter">The parameter's position, counted from 0.</param>
    /// <param name="value">Anything that <see cref="Run(in Grid, object[])"/> takes.</param>
    public Mirror<T> Mirror<T>(int parameter, T value) => new(Handle, Require.Unsigned(parameter), value);

    /// <summary>The signature, as in C++.</summary>
    public override string ToString() => Signature.ToString();

    private void LaunchValues(in Grid grid, gx_value* values, uint count)
    {
        gx_launch_config config = grid.ToNative();
        int status = Loader.Exports.gx_launch_values(GxHandle.ValueOf(Handle), &config, values, count);
        GC.KeepAlive(Handle);
        GC.KeepAlive(grid.Stream);
        Check(status);
    }
}
