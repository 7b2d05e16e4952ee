using System.Runtime.InteropServices;

namespace Gx.Examples;

/// <summary>A camera's driver hands over 16-bit samples behind an IntPtr, and the kernel wants floats.</summary>
internal static class Camera
{
    private const int Pixels = 1920 * 1080;

    private const string Source = """
        __global__ void subtract_dark(float* image, int n, float dark) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) image[i] -= dark;
        }
        """;

    public static unsafe void Run(GpuContext gpu)
    {
        IntPtr frame = Marshal.AllocHGlobal(Pixels * sizeof(ushort));
        try
        {
            for (int i = 0; i < Pixels; i++)
            {
                ((ushort*)frame)[i] = (ushort)i;
            }

            using var module = gpu.Compile(Source);
            Process(gpu, module, frame);
            PassTheHostPointer(module, frame);
        }
        finally
        {
            Marshal.FreeHGlobal(frame);
        }
    }

    private static void Process(GpuContext gpu, GpuModule module, IntPtr frame)
    {
        using DeviceBuffer<float> image = gpu.Upload<ushort, float>(frame, Pixels);
        module["subtract_dark"].Launch(Grid.For(Pixels), image, Pixels, 100f);

        Expect.Each<float>(image.ToArray(), i => (ushort)i - 100f);
        Console.WriteLine($"camera: {Pixels:N0} samples arrived as floats.");
    }

    private static void PassTheHostPointer(GpuModule module, IntPtr frame)
    {
        try
        {
            module["subtract_dark"].Launch(Grid.For(Pixels), frame, Pixels, 100f);
        }
        catch (GxMismatchException refusal)
        {
            Console.WriteLine($"The host pointer itself is refused:\n{refusal.Message}");
            return;
        }

        throw new WrongResultException("The host pointer should have been refused.");
    }
}
