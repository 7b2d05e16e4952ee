using System.Runtime.InteropServices;
using System.Text;
using ManagedCuda;
using ManagedCuda.BasicTypes;
using static Gx.Bench.Workloads;

namespace Gx.Bench;

internal static unsafe class ManagedCudaCases
{
    public static void Run()
    {
        NativeLibrary.SetDllImportResolver(
            typeof(CudaContext).Assembly,
            (name, _, _) => name == "nvcuda" ? NativeLibrary.Load("libcuda.so.1") : 0);
        using var gpu = new CudaContext(0);
        CudaKernel saxpy = gpu.LoadKernelPTX(CompileToPtx(), "saxpy");

        using CudaDeviceVariable<float> one = 1f;
        using CudaDeviceVariable<float> counter = 0f;
        saxpy.GridDimensions = 1;
        saxpy.BlockDimensions = 32;
        void Launch(int count)
        {
            // Run, its usual call, would wait for each launch.
            for (int i = 0; i < count; i++)
            {
                saxpy.RunAsync(CUstream.NullStream, 1, 1f, one.DevicePointer, counter.DevicePointer);
            }

            gpu.Synchronize();
        }

        Case.Measure(15, Launches("launch/ManagedCuda", Launch, () => counter[0]));
        Case.Measure(15, Allocations("ManagedCuda", 100, () =>
        {
            using var buffer = new CudaDeviceVariable<float>(AllocationLength);
            return buffer.Size;
        }));
        MeasureCopies(saxpy);
    }

    private static void MeasureCopies(CudaKernel saxpy)
    {
        using var x = new CudaDeviceVariable<float>(Length);
        using var locked = new CudaPageLockedHostMemory<float>(Length);
        float[] array = NewArray();
        saxpy.GridDimensions = Length / 256;
        saxpy.BlockDimensions = 256;
        void Step() => saxpy.Run(Length, 2f, x.DevicePointer, x.DevicePointer);
        Case.Measure(
            9,
            [
                .. Copies("ManagedCuda", () => array, () => x.CopyToDevice(array), Step, () => x.CopyToHost(array)),
                .. Copies(
                    "ManagedCuda, pinned",
                    () => new Span<float>((void*)locked.PinnedHostPointer, Length),
                    () => locked.SynchronCopyToDevice(x),
                    Step,
                    () => locked.SynchronCopyToHost(x)),
            ]);
    }

    /// <summary>That release's NVRTC wrapper knows only CUDA 8, so gx makes the PTX.</summary>
    private static byte[] CompileToPtx()
    {
        string file = Encoding.Latin1.GetString(GpuProgram.Build(KernelFile).Image.Span);
        int start = file.IndexOf(".version", StringComparison.Ordinal);
        int lastKernel = file.LastIndexOf(".entry", StringComparison.Ordinal);
        int end = file.IndexOf("\n}", lastKernel, StringComparison.Ordinal) + 2;
        IEnumerable<string> lines = file[start..end].Split('\n').Where(line => !line.StartsWith("\t.loc\t", StringComparison.Ordinal));
        return Encoding.Latin1.GetBytes(string.Join('\n', lines) + '\0');
    }
}
