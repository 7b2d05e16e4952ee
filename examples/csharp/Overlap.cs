namespace Gx.Examples;

/// <summary>Each part of the data has a stream, so that one part's copies overlap another's kernel.</summary>
internal static class Overlap
{
    private const int Parts = 4;
    private const int PartLength = 1 << 20;

    private const string Source = """
        __global__ void square(float* values, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) values[i] *= values[i];
        }
        """;

    public static async Task RunAsync(GpuContext gpu)
    {
        using var module = gpu.Compile(Source);
        using HostBuffer<float> data = gpu.AllocateHost<float>(Parts * PartLength);
        for (int i = 0; i < data.Length; i++)
        {
            data.Span[i] = i % 1000;
        }

        await Task.WhenAll(Enumerable.Range(0, Parts).Select(part =>
            SquareAsync(gpu, module["square"], data.Memory.Slice(part * PartLength, PartLength))));

        Expect.Each<float>(data.Span, i => i % 1000 * (i % 1000));
        Console.WriteLine($"overlap: {Parts} streams squared {data.Length:N0} floats, and no thread waited.");
    }

    private static async Task SquareAsync(GpuContext gpu, Kernel square, Memory<float> part)
    {
        using GpuStream stream = gpu.CreateStream();
        using DeviceBuffer<float> buffer = gpu.Allocate<float>(part.Length);
        Task upload = buffer.CopyFromAsync(part, stream);
        square.Launch(Grid.For(part.Length).On(stream), buffer, part.Length);
        await Task.WhenAll(upload, buffer.CopyToAsync(part, stream));
    }
}
