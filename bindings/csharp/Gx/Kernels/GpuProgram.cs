namespace Gx;

/// <summary>Code compiled with no device, to ship as a .gxm file that loads without NVRTC.</summary>
public sealed unsafe class GpuProgram
{
    private GpuProgram(ProgramHandle handle)
    {
        using (handle)
        {
            var info = new gx_module_info { struct_size = (uint)sizeof(gx_module_info) };
            Check(gx_program_get_info(handle, &info));
            Log = Utf8.Read(info.log);
            Kernels = KernelSignature.ListOf(info);

            void* image;
            Check(gx_program_get_image(handle, &image, out ulong bytes));
            Image = new ReadOnlySpan<byte>(image, Require.ArrayLength((long)bytes)).ToArray();
        }
    }

    /// <summary>The compiler's warnings.</summary>
    public string Log { get; }

    /// <summary>The signature of every kernel.</summary>
    public IReadOnlyList<KernelSignature> Kernels { get; }

    /// <summary>The bytes of the .gxm file, which <see cref="GpuContext.Load"/> takes.</summary>
    public ReadOnlyMemory<byte> Image { get; }

    /// <summary>Compiles a file to PTX, and to a cubin for each architecture (90 for sm_90).</summary>
    public static GpuProgram Build(
        string path, ReadOnlySpan<int> architectures = default, CompileOptions? options = null)
    {
        using var scratch = new Scratch();
        gx_compile_options* native = CompileOptions.ToNative(options, scratch);
        fixed (int* first = architectures)
        {
            uint count = (uint)architectures.Length;
            Check(gx_program_build(Require.NotNull(path), native, (uint*)first, count, out ProgramHandle program));
            return new GpuProgram(program);
        }
    }

    /// <summary>Reads a file that <see cref="GpuContext.LoadFile"/> would take.</summary>
    public static GpuProgram Open(string path)
    {
        Check(gx_program_open(Require.NotNull(path), out ProgramHandle program));
        return new GpuProgram(program);
    }
}
