namespace Gx.Tests;

/// <summary>Gives a test the device that GX_DEVICE names, and fails it if it leaks.</summary>
public abstract class DeviceTest : IDisposable
{
    private static readonly Lazy<GpuContext> s_gpu = new(() => GpuContext.Create());
    private static readonly Lazy<GpuModule> s_module = new(() => LoadKernels(Gpu));

    private readonly (long Handles, long Bytes) _liveAtStart;
    private readonly Lazy<DirectoryInfo> _folder = new(() => Directory.CreateTempSubdirectory("gx é "));

    protected DeviceTest()
    {
        _ = Module;
        Collect();
        _liveAtStart = Live();
    }

    protected static GpuContext Gpu => s_gpu.Value;

    /// <summary>The kernels in kernels.cu.</summary>
    protected static GpuModule Module => s_module.Value;

    /// <summary>False also for the stand-in driver, which passes for a GPU.</summary>
    protected static bool IsRealGpu => !Gpu.Device.Name.StartsWith("gx CPU device", StringComparison.Ordinal);

    protected static Grid OneThread => new(1, 1);

    public void Dispose()
    {
        if (_folder.IsValueCreated)
        {
            _folder.Value.Delete(recursive: true);
        }

        Assert.Equal(_liveAtStart, Live());
        GC.SuppressFinalize(this);
    }

    protected static GpuModule LoadKernels(GpuContext gpu)
    {
        GpuModule module = gpu.CompileFile(Path.Combine(AppContext.BaseDirectory, "kernels.cu"));
        foreach (KernelSignature kernel in module.Kernels)
        {
            // Each first use takes a handle, which would look like a leak.
            _ = module[kernel.Name];
        }

        return module;
    }

    protected static void RequireMathLibraries()
    {
        using DeviceBuffer<Float2> number = Gpu.Upload([default(Float2)]);
        try
        {
            Gpu.Blas.Scal(1, number.As<float>());
            Gpu.Fft.Forward(number, number);
        }
        catch (GxUnavailableException) when (Gpu.Device.IsGpu)
        {
            Assert.Skip("cuBLAS or cuFFT is not installed.");
        }
    }

    protected static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    protected static (long Handles, long Bytes) Live() => (GxLibrary.CountHandles(), Gpu.GetMemoryInfo().LiveBytes);

    /// <summary>Asserts the error's type, and that its message has each of the words.</summary>
    protected static void Refused<TError>(Action action, params string[] words)
        where TError : Exception
    {
        string message = Assert.Throws<TError>(action).Message;
        Assert.True(words.All(message.Contains), $"Expected {string.Join(", ", words)} in: {message}");
    }

    /// <summary>A path in a folder that is deleted after the test.</summary>
    protected string TemporaryPath(string name) => Path.Combine(_folder.Value.FullName, name);

    protected string WriteFile(string name, string text)
    {
        File.WriteAllText(TemporaryPath(name), text);
        return TemporaryPath(name);
    }
}
