using System.Collections.Concurrent;

namespace Gx;

/// <summary>Compiled code on a device: its kernels and its variables.</summary>
public sealed unsafe class GpuModule : IDisposable
{
    private readonly ContextReference _context;
    private readonly ModuleHandle _handle;
    private readonly ConcurrentDictionary<string, Kernel> _kernels = new();

    internal GpuModule(ContextHandle context, ModuleHandle handle)
    {
        _context = new ContextReference(context);
        _handle = handle;
        var info = new gx_module_info { struct_size = (uint)sizeof(gx_module_info) };
        Check(gx_module_get_info(handle, &info));
        Log = Utf8.Read(info.log);
        IsFromCache = info.is_from_cache != 0;
        Kernels = KernelSignature.ListOf(info);
    }

    /// <summary>The warnings of the compiler and the linker.</summary>
    public string Log { get; }

    /// <summary>Whether the disk cache had the code.</summary>
    public bool IsFromCache { get; }

    /// <summary>The signature of every kernel.</summary>
    public IReadOnlyList<KernelSignature> Kernels { get; }

    /// <summary>Finds a kernel, and remembers it.</summary>
    /// <param name="name">A plain C++ name, "name(int*)", "name&lt;float&gt;" or a mangled symbol.</param>
    /// <exception cref="GxNotFoundException">The name is unknown or ambiguous.</exception>
    public Kernel this[string name] =>
        _kernels.TryGetValue(Require.NotNull(name), out Kernel? kernel) ? kernel : Find(name);

    /// <summary>Sets a <c>__constant__</c> or <c>__device__</c> variable, which must have this size.</summary>
    public void WriteSymbol<T>(string name, T value)
        where T : unmanaged => WriteSymbol(name, new ReadOnlySpan<T>(&value, 1));

    /// <inheritdoc cref="WriteSymbol{T}(string, T)"/>
    public void WriteSymbol<T>(string name, T[] values)
        where T : unmanaged => WriteSymbol(name, new ReadOnlySpan<T>(Require.NotNull(values)));

    /// <inheritdoc cref="WriteSymbol{T}(string, T)"/>
    public void WriteSymbol<T>(string name, ReadOnlySpan<T> values)
        where T : unmanaged
    {
        fixed (T* first = values)
        {
            Check(gx_module_write_symbol(_handle, Require.NotNull(name), first, Require.Bytes<T>(values.Length)));
        }
    }

    /// <summary>Reads a <c>__constant__</c> or <c>__device__</c> variable, which must have this size.</summary>
    public T ReadSymbol<T>(string name)
        where T : unmanaged
    {
        T value;
        Check(gx_module_read_symbol(_handle, Require.NotNull(name), &value, (ulong)sizeof(T)));
        return value;
    }

    /// <summary>A variable's memory as a buffer, for arrays and parts. It ends with the module.</summary>
    public DeviceBuffer<T> GetSymbol<T>(string name)
        where T : unmanaged
    {
        Check(gx_module_get_symbol(_handle, Require.NotNull(name), out ulong address, out ulong bytes));
        if ((long)bytes % sizeof(T) != 0)
        {
            throw new GxMismatchException(
                $"The variable '{name}' has {bytes} bytes, which is not a whole number of " +
                $"{Reflection.NameOf(typeof(T))} ({sizeof(T)} bytes each).", 0);
        }

        return new DeviceBuffer<T>(BufferHandle.Borrow(_context.Context, address, _handle), (long)bytes / sizeof(T));
    }

    /// <summary>
    /// Binds a reference such as <c>texture&lt;float, 2&gt; image;</c>, for the launches that follow. The module
    /// keeps the texture alive until another takes its place.
    /// </summary>
    /// <exception cref="GxMismatchException">Its shape or its texels are not the reference's.</exception>
    public void Bind(string name, Texture texture) =>
        Check(gx_module_bind_texture(_handle, Require.NotNull(name), Require.NotNull(texture).Handle));

    /// <summary>Binds a reference such as <c>surface&lt;void, 2&gt; canvas;</c>, in the same way.</summary>
    public void Bind(string name, Surface surface) =>
        Check(gx_module_bind_surface(_handle, Require.NotNull(name), Require.NotNull(surface).Handle));

    /// <summary>Releases the module and its kernels. Queued launches still run.</summary>
    public void Dispose()
    {
        lock (_kernels)
        {
            foreach (Kernel kernel in _kernels.Values)
            {
                kernel.Handle.Dispose();
            }

            _kernels.Clear();
            _handle.Dispose();
            _context.Dispose();
        }
    }

    private Kernel Find(string name)
    {
        lock (_kernels)
        {
            if (!_kernels.TryGetValue(name, out Kernel? kernel))
            {
                Check(gx_module_get_kernel(_handle, name, out KernelHandle handle));
                _kernels[name] = kernel = new Kernel(handle);
            }

            return kernel;
        }
    }
}
