using System.Text;

namespace Gx;

public sealed unsafe partial class GpuContext
{
    private delegate int CompileRequest(gx_compile_options* options, IntPtr callback, void* userData, IntPtr* module);

    /// <summary>As <see cref="Compile"/>, on a thread of gx's own.</summary>
    /// <remarks>Cancelling ends the wait. The compile goes on, and still fills the cache.</remarks>
    public Task<GpuModule> CompileAsync(
        string source, CompileOptions? options = null, CancellationToken cancellationToken = default)
    {
        using var scratch = new Scratch();
        byte* text = scratch.Text(Require.NotNull(source));
        ulong length = (ulong)Encoding.UTF8.GetByteCount(source);
        int Start(gx_compile_options* native, IntPtr callback, void* data, IntPtr* module) =>
            Loader.Exports.gx_module_compile_async(
                GxHandle.ValueOf(Handle), text, length, native, callback, data, module);

        return StartCompile(Start, options, cancellationToken);
    }

    /// <inheritdoc cref="CompileAsync"/>
    public Task<GpuModule> CompileFileAsync(
        string path, CompileOptions? options = null, CancellationToken cancellationToken = default)
    {
        using var scratch = new Scratch();
        byte* name = scratch.Text(Require.NotNull(path));
        int Start(gx_compile_options* native, IntPtr callback, void* data, IntPtr* module) =>
            Loader.Exports.gx_module_compile_file_async(GxHandle.ValueOf(Handle), name, native, callback, data, module);

        return StartCompile(Start, options, cancellationToken);
    }

    // The generated wrappers would read the module as the call returns, which is too early.
    private Task<GpuModule> StartCompile(CompileRequest start, CompileOptions? options, CancellationToken token)
    {
        var context = new ContextReference(Handle);
        var scratch = new Scratch();
        IntPtr* module = scratch.Allocate<IntPtr>(1);
        GpuModule Collect()
        {
            var handle = new ModuleHandle();
            handle.Adopt(*module);
            return new GpuModule(context.Context, handle);
        }

        void Release()
        {
            scratch.Dispose();
            context.Dispose();
        }

        return new Completion<GpuModule>(Collect, Release).Start(
            (callback, data) => start(CompileOptions.ToNative(options, scratch), callback, data, module), token);
    }
}
