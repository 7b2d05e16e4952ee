namespace Gx;

public sealed unsafe partial class GpuContext
{
    /// <summary>Compiles CUDA C++ for this device, or takes the result from the disk cache.</summary>
    /// <exception cref="GxCompileException">The source has errors.</exception>
    /// <exception cref="GxUnavailableException">NVRTC is missing.</exception>
    public GpuModule Compile(string source, CompileOptions? options = null)
    {
        using var scratch = new Scratch();
        gx_compile_options* native = CompileOptions.ToNative(options, scratch);
        Check(gx_module_compile(Handle, Require.NotNull(source), native, out ModuleHandle module));
        return new GpuModule(_handle, module);
    }

    /// <inheritdoc cref="Compile"/>
    public GpuModule CompileFile(string path, CompileOptions? options = null)
    {
        using var scratch = new Scratch();
        gx_compile_options* native = CompileOptions.ToNative(options, scratch);
        Check(gx_module_compile_file(Handle, Require.NotNull(path), native, out ModuleHandle module));
        return new GpuModule(_handle, module);
    }

    /// <summary>Compiles source in any encoding that a file may have, such as an embedded resource's.</summary>
    public GpuModule CompileBytes(ReadOnlySpan<byte> source, CompileOptions? options = null)
    {
        using var scratch = new Scratch();
        gx_compile_options* native = CompileOptions.ToNative(options, scratch);
        fixed (byte* first = source)
        {
            Check(gx_module_compile_bytes(Handle, first, (ulong)source.Length, native, out ModuleHandle module));
            return new GpuModule(_handle, module);
        }
    }

    /// <summary>Loads PTX, a cubin, a fatbin or a .gxm file, with no need of NVRTC.</summary>
    public GpuModule Load(ReadOnlySpan<byte> image)
    {
        fixed (byte* first = image)
        {
            Check(gx_module_load(Handle, first, (ulong)image.Length, out ModuleHandle module));
            return new GpuModule(_handle, module);
        }
    }

    /// <inheritdoc cref="Load"/>
    public GpuModule LoadFile(string path)
    {
        Check(gx_module_load_file(Handle, Require.NotNull(path), out ModuleHandle module));
        return new GpuModule(_handle, module);
    }

    /// <summary>Links sources and images into one module.</summary>
    /// <param name="inputs">What to link.</param>
    /// <param name="options">For the inputs that are source.</param>
    /// <exception cref="GxCompileException">Compiling or linking failed.</exception>
    public GpuModule Link(IEnumerable<LinkInput> inputs, CompileOptions? options = null)
    {
        using var scratch = new Scratch();
        LinkInput[] list = [.. Require.NotNull(inputs)];
        gx_link_input* parts = scratch.Allocate<gx_link_input>(list.Length);
        for (int i = 0; i < list.Length; i++)
        {
            parts[i] = Require.NotNull(list[i], nameof(inputs)).ToNative(scratch);
        }

        gx_compile_options* native = CompileOptions.ToNative(options, scratch);
        Check(gx_module_link(Handle, parts, (uint)list.Length, native, out ModuleHandle module));
        return new GpuModule(_handle, module);
    }
}
