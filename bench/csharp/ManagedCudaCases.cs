using System.Runtime.InteropServices;
using ManagedCuda;
using ManagedCuda.BasicTypes;
using static Gx.Bench.Workloads;

namespace Gx.Bench;

internal static unsafe class ManagedCudaCases
{
    public static void Run()
    {
        using CudaContext gpu = Open();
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

        Case.Measure(LaunchRounds, Launches("launch/ManagedCuda", Launch, () => counter[0]));
        Case.Measure(15, Allocations("ManagedCuda", 100, () =>
        {
            using var buffer = new CudaDeviceVariable<float>(AllocationLength);
            return buffer.Size;
        }));
        MeasureThreads(gpu);
        MeasureCopies(saxpy);
    }

    public static void TimeFirstResult()
    {
        byte[] ptx = CompileToPtx();
        using CudaContext gpu = Open();
        FirstResult("ManagedCuda", ones =>
        {
            CudaKernel saxpy = gpu.LoadKernelPTX(ptx, "saxpy");
            CudaDeviceVariable<float> x = ones;
            saxpy.GridDimensions = 1;
            saxpy.BlockDimensions = ones.Length;
            saxpy.Run(ones.Length, 2f, x.DevicePointer, x.DevicePointer);
            return x;
        });
    }

    private static CudaContext Open()
    {
        NativeLibrary.SetDllImportResolver(
            typeof(CudaContext).Assembly,
            (name, _, _) => name == "nvcuda" ? NativeLibrary.Load("libcuda.so.1") : 0);
        return new CudaContext(0);
    }

    private static void MeasureThreads(CudaContext gpu)
    {
        CUmodule module = gpu.LoadModulePTX(CompileToPtx());
        Case.Measure(ThreadedRounds, ThreadedLaunches("ManagedCuda", () =>
        {
            var saxpy = new CudaKernel("saxpy", module, gpu) { GridDimensions = 1, BlockDimensions = 32 };
            var stream = new CudaStream(CUStreamFlags.NonBlocking);
            CudaDeviceVariable<float> one = 1f;
            CudaDeviceVariable<float> counter = 0f;
            void Launch(int count)
            {
                gpu.SetCurrent();
                for (int i = 0; i < count; i++)
                {
                    saxpy.RunAsync(stream.Stream, 1, 1f, one.DevicePointer, counter.DevicePointer);
                }

                stream.Synchronize();
            }

            return (Launch, () => counter[0]);
        }));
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
}
