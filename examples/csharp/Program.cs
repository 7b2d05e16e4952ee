using Gx;
using Gx.Examples;

const string Usage = """
    Usage: dotnet Gx.Examples.dll EXAMPLE
    Run it from the repository's root. GX_DEVICE chooses the device: cuda:N, cpu or any.

      saxpy [COUNT]  Put COUNT floats (64 Mi by default) through a kernel read from a file
      camera         Upload 16-bit samples from an IntPtr, as floats
      filter         Take stripes out of a camera's frames with an FFT, and count their greys
      nested         Pass a struct that holds a struct that holds an array
      overlap        Overlap copies with compute, through await
      child          Launch kernels from a kernel
      program        Run a kernel from a whole program for nvcc, with its main in place
    """;

Func<GpuContext, Task>? example = args switch
{
    ["saxpy"] => AtOnce(gpu => Saxpy.Run(gpu, 64 << 20)),
    ["saxpy", var text] when int.TryParse(text, out int count) && count > 0 => AtOnce(gpu => Saxpy.Run(gpu, count)),
    ["camera"] => AtOnce(Camera.Run),
    ["filter"] => CameraFilter.RunAsync,
    ["nested"] => AtOnce(Nested.Run),
    ["overlap"] => Overlap.RunAsync,
    ["child"] => AtOnce(ChildLaunch.Run),
    ["program"] => AtOnce(WholeProgram.Run),
    _ => null,
};
if (example is null)
{
    bool asked = args is ["--help" or "-h"];
    (asked ? Console.Out : Console.Error).WriteLine(Usage);
    return asked ? 0 : 2;
}

try
{
    using var gpu = GpuContext.Create();
    Console.WriteLine($"C# on {gpu.Device}");
    await example(gpu);
    return 0;
}
catch (Exception error) when (error is GxException or WrongResultException)
{
    const int Skipped = 77;
    Console.Error.WriteLine(error.Message);
    return error is GxUnsupportedException ? Skipped : 1;
}

static Func<GpuContext, Task> AtOnce(Action<GpuContext> run) => gpu =>
{
    run(gpu);
    return Task.CompletedTask;
};
