using System.Runtime.InteropServices;

namespace Gx.Bench;

/// <summary>
/// cuLaunchKernel through a function pointer. A launch's cost drifts by a tenth from one process to the
/// next, so this is the baseline that takes turns with gx in the same one.
/// </summary>
internal sealed unsafe class BareLauncher
{
    private static readonly nint s_driver = NativeLibrary.Load("libcuda.so.1");

    private readonly GpuContext _gpu;
    private readonly nint _saxpy;
    private readonly nint _stream;

    public BareLauncher(GpuContext gpu)
    {
        _gpu = gpu;
        using ContextScope current = gpu.MakeCurrent();
        nint module;
        nint function;
        fixed (byte* ptx = Workloads.CompileToPtx(), name = "saxpy\0"u8)
        {
            Check(((delegate* unmanaged<nint*, byte*, int>)Find("cuModuleLoadData"))(&module, ptx));
            Check(((delegate* unmanaged<nint*, nint, byte*, int>)Find("cuModuleGetFunction"))(&function, module, name));
        }

        const uint NonBlocking = 1;
        nint stream;
        Check(((delegate* unmanaged<nint*, uint, int>)Find("cuStreamCreate"))(&stream, NonBlocking));
        _saxpy = function;
        _stream = stream;
    }

    public void LaunchAndWait(int count, DevicePointer x, DevicePointer y)
    {
        using ContextScope current = _gpu.MakeCurrent();
        var launch = (delegate* unmanaged<nint, uint, uint, uint, uint, uint, uint, uint, nint, void**, void**, int>)
            Find("cuLaunchKernel");
        var synchronize = (delegate* unmanaged<nint, int>)Find("cuStreamSynchronize");
        int n = 1;
        float a = 1;
        void** parameters = stackalloc void*[] { &n, &a, &x, &y };
        for (int i = 0; i < count; i++)
        {
            Check(launch(_saxpy, 1, 1, 1, 32, 1, 1, 0, _stream, parameters, null));
        }

        Check(synchronize(_stream));
    }

    private static nint Find(string name) => NativeLibrary.GetExport(s_driver, name);

    private static void Check(int result)
    {
        if (result != 0)
        {
            throw new InvalidOperationException($"The driver returned {result}.");
        }
    }
}
