using ILGPU;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using static Gx.Bench.Workloads;

namespace Gx.Bench;

internal static class IlgpuCases
{
    public static void Run()
    {
        using var context = Context.Create(builder => builder.Cuda().Optimize(OptimizationLevel.O2));
        using CudaAccelerator gpu = context.CreateCudaAccelerator(0);
        var saxpy = gpu.LoadAutoGroupedStreamKernel<Index1D, float, ArrayView<float>, ArrayView<float>>(Saxpy);

        using var one = gpu.Allocate1D([1f]);
        using var counter = gpu.Allocate1D([0f]);
        void Launch(int count)
        {
            for (int i = 0; i < count; i++)
            {
                saxpy(1, 1f, one.View, counter.View);
            }

            gpu.Synchronize();
        }

        Case.Measure(LaunchRounds, Launches("launch/ILGPU", Launch, () => counter.GetAsArray1D()[0]));
        MeasureThreads(gpu);
        Case.Measure(15, Allocations("ILGPU", 100, () =>
        {
            using var buffer = gpu.Allocate1D<float>(AllocationLength);
            return buffer.Length;
        }));

        using var x = gpu.Allocate1D<float>(Length);
        using var locked = gpu.AllocatePageLocked1D<float>(Length);
        float[] array = NewArray();
        void Step() => saxpy(Length, 2f, x.View, x.View);
        Action wait = gpu.Synchronize;
        using AcceleratorStream stream = gpu.CreateStream();
        Case.Measure(
            9,
            [
                .. Copies("ILGPU", () => array, () => x.CopyFromCPU(array), Step, () => x.CopyToCPU(array)),
                .. Copies(
                    "ILGPU, on a stream",
                    () => array,
                    (() => x.CopyFromCPU(stream, array)) + (Action)stream.Synchronize,
                    Step + wait,
                    (() => x.CopyToCPU(stream, array)) + (Action)stream.Synchronize),
                .. Copies(
                    "ILGPU, pinned",
                    () => locked.Span,
                    (() => x.View.CopyFromPageLockedAsync(locked)) + wait,
                    Step,
                    (() => x.View.CopyToPageLockedAsync(locked)) + wait),
            ]);
    }

    public static void TimeFirstResult()
    {
        using var context = Context.Create(builder => builder.Cuda().Optimize(OptimizationLevel.O2));
        using CudaAccelerator gpu = context.CreateCudaAccelerator(0);
        FirstResult("ILGPU", ones =>
        {
            var saxpy = gpu.LoadAutoGroupedStreamKernel<Index1D, float, ArrayView<float>, ArrayView<float>>(Saxpy);
            var x = gpu.Allocate1D(ones);
            saxpy(ones.Length, 2f, x.View, x.View);
            return x.GetAsArray1D();
        });
    }

    public static void Saxpy(Index1D i, float a, ArrayView<float> x, ArrayView<float> y) => y[i] = (a * x[i]) + y[i];

    private static void MeasureThreads(CudaAccelerator gpu)
    {
        var saxpy = gpu.LoadAutoGroupedKernel<Index1D, float, ArrayView<float>, ArrayView<float>>(Saxpy);
        Case.Measure(ThreadedRounds, ThreadedLaunches("ILGPU", () =>
        {
            AcceleratorStream stream = gpu.CreateStream();
            var one = gpu.Allocate1D([1f]);
            var counter = gpu.Allocate1D([0f]);
            void Launch(int count)
            {
                for (int i = 0; i < count; i++)
                {
                    saxpy(stream, 1, 1f, one.View, counter.View);
                }

                stream.Synchronize();
            }

            return (Launch, () => counter.GetAsArray1D()[0]);
        }));
    }
}
