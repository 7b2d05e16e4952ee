using System.Collections.Concurrent;

namespace Gx;

/// <summary>Compiled code on a device: its kernels and its variables.</summary>
public sealed unsafe class GpuModule : IDisposable
{
    private readonly ContextReference _context;
    private readonly ModuleHandle _handle;
    private readonly ConcurrentDictionary<string, Kernel> _kernels = new();
    private readonly ConcurrentDictionary<string, GpuResource[]> _referents = new();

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

    /// <summary>Sets a <c>__constant__</c>, <c>__device__</c> or <c>__managed__</c> variable.</summary>
    /// <remarks>The value is checked and converted as a launch's argument is.</remarks>
    /// <exception cref="GxMismatchException">It does not fit the variable's type.</exception>
    public void WriteSymbol<T>(string name, T value)
        where T : unmanaged => Write(name, Plain<T>(GX_VALUE_PLAIN, &value, 1), []);

    /// <inheritdoc cref="WriteSymbol{T}(string, T)"/>
    public void WriteSymbol<T>(string name, T[] values)
        where T : unmanaged => WriteSymbol(name, new ReadOnlySpan<T>(Require.NotNull(values)));

    /// <inheritdoc cref="WriteSymbol{T}(string, T)"/>
    public void WriteSymbol<T>(string name, ReadOnlySpan<T> values)
        where T : unmanaged
    {
        fixed (T* first = values)
        {
            Write(name, Plain<T>(GX_VALUE_ARRAY, first, values.Length), []);
        }
    }

    /// <summary>Sets a variable from anything else that a launch takes, such as an object or a buffer.</summary>
    /// <remarks>Until the variable's next write, the module keeps such a buffer from the collector.</remarks>
    public void WriteSymbol(string name, object? value)
    {
        using var tree = new ValueTree([value]);
        Write(name, *tree.Values, [.. tree.Resources]);
    }

    /// <summary>Reads a variable, converting it where at most rounding is lost.</summary>
    /// <exception cref="GxMismatchException">The type cannot hold it.</exception>
    public T ReadSymbol<T>(string name)
        where T : unmanaged
    {
        T result = default;
        gx_value value = Plain<T>(GX_VALUE_PLAIN, &result, 1);
        Check(gx_module_read_value(_handle, Require.NotNull(name), &value));
        return result;
    }

    /// <summary>Reads a variable into an array of its length, or into an object with its fields.</summary>
    public void ReadSymbol<T>(string name, T destination)
        where T : class
    {
        using var tree = new ValueTree([Require.NotNull(destination)]);
        Check(gx_module_read_value(_handle, Require.NotNull(name), tree.Values));
        tree.WriteBack();
    }

    /// <summary>A variable's memory as a buffer, for arrays and parts. It ends with the module.</summary>
    public DeviceBuffer<T> GetSymbol<T>(string name)
        where T : unmanaged
    {
        Check(gx_module_get_elements(
            _handle, Require.NotNull(name), PlainType<T>.RequiredId, out ulong address, out ulong bytes));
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
            _referents.Clear();
            _handle.Dispose();
            _context.Dispose();
        }
    }

    private static gx_value Plain<T>(uint kind, T* first, int length)
        where T : unmanaged
    {
        uint type = PlainType<T>.Id;
        long count = type == GX_TYPE_UNKNOWN ? (long)length * sizeof(T) : length;
        return new gx_value { kind = kind, type = type, data = first, count = (ulong)count };
    }

    private void Write(string name, gx_value value, GpuResource[] referents)
    {
        Check(gx_module_write_value(_handle, Require.NotNull(name), &value));
        _referents[name] = referents;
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
