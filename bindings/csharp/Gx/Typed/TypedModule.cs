using System.Collections.Concurrent;

namespace Gx.Typed;

/// <summary>The base of each class that the build makes from a <c>CudaKernel</c> item.</summary>
/// <remarks>Each instance loads the module, and has its own variables. Make one, and use it from any thread.</remarks>
public abstract class TypedModule : IDisposable
{
    private readonly Kernel[] _kernels;
    private ConcurrentDictionary<string, GpuResource>? _arrays;

    /// <summary>Loads a module from a resource of <paramref name="owner"/>'s assembly, and finds its kernels.</summary>
    protected TypedModule(GpuContext gpu, Type owner, string resource, params string[] kernels)
    {
        Module = Require.NotNull(gpu).Load(ReadResource(Require.NotNull(owner), resource));
        try
        {
            // Now, since a GPU may wait for running kernels when one is first asked for.
            _kernels = Array.ConvertAll(kernels, symbol => Module[symbol]);
        }
        catch
        {
            Module.Dispose();
            throw;
        }
    }

    /// <summary>The module itself, for mirrors, structs that hold arrays, and texture references.</summary>
    public GpuModule Module { get; }

    /// <summary>Releases the module. Queued launches still run.</summary>
    public void Dispose()
    {
        foreach (GpuResource array in _arrays?.Values ?? [])
        {
            array.Dispose();
        }

        Module.Dispose();
        GC.SuppressFinalize(this);
    }

    /// <summary>The kernel at that place in the constructor's list.</summary>
    protected Kernel KernelAt(int index) => _kernels[index];

    /// <summary>A view of an array variable, which needs no disposing.</summary>
    protected DeviceBuffer<T> ArrayAt<T>(string symbol)
        where T : unmanaged =>
        ((DeviceBuffer<T>)LazyInitializer.EnsureInitialized(ref _arrays)!.GetOrAdd(symbol, Module.GetSymbol<T>)).Slice(0);

    private static byte[] ReadResource(Type owner, string name)
    {
        using var reader = new BinaryReader(
            owner.Assembly.GetManifestResourceStream(name)
            ?? throw new GxNotFoundException($"{owner.Assembly.GetName().Name} lacks the resource {name}.", 0));
        return reader.ReadBytes((int)reader.BaseStream.Length);
    }
}
