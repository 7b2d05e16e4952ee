using System.Runtime.InteropServices;

namespace Gx.Examples;

/// <summary>Padded 16-bit frames go up from a camera's buffer, through a low-pass filter and into a histogram.</summary>
internal static class CameraFilter
{
    private const int Width = 320;
    private const int Height = 240;
    private const int Stride = 336;
    private const int Columns = (Width / 2) + 1;

    public static async Task RunAsync(GpuContext gpu)
    {
        using GpuStream stream = gpu.CreateStream();
        using PitchedBuffer<float> image = gpu.AllocatePitched<float>(Width, Height);
        using DeviceBuffer<Float2> spectrum = gpu.Allocate<Float2>(Columns * Height);
        using DeviceBuffer<long> counts = gpu.Allocate<long>(16);
        var lowPass = new GpuExpression("i % columns < cutoff ? x : Float2{0, 0}", ("columns", Columns), ("cutoff", 40));
        long[] greys = new long[counts.Length];

        IntPtr frame = Marshal.AllocHGlobal(Stride * Height * sizeof(ushort));
        try
        {
            foreach (int grey in (int[])[3, 8, 12])
            {
                Expose(frame, grey);
                image.ConvertFrom<ushort>(frame, Stride * sizeof(ushort), scale: 1.0 / 65536, stream: stream);
                gpu.Fft.Forward(image, spectrum, stream: stream);
                spectrum.MapFrom(lowPass, [spectrum], stream);
                gpu.Fft.Inverse(spectrum, image, stream: stream);
                image.HistogramTo(counts, 0, 1, stream);
                await counts.CopyToAsync(greys, stream);

                Expect.Each<long>(greys, bin => bin == grey ? Width * Height : 0);
                Console.WriteLine($"filter: with the stripes gone, every pixel is grey {grey} of 16.");
            }
        }
        finally
        {
            await stream;
            Marshal.FreeHGlobal(frame);
        }
    }

    /// <summary>Stands in for the camera, whose every other column is two greys too bright or too dark.</summary>
    private static unsafe void Expose(IntPtr frame, int grey)
    {
        for (int i = 0; i < Stride * Height; i++)
        {
            double seen = grey + 0.5 + (i % 2 == 0 ? 2 : -2);
            ((ushort*)frame)[i] = i % Stride < Width ? (ushort)(seen * 4096) : ushort.MaxValue;
        }
    }
}
