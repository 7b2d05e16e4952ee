namespace Gx.Examples;

/// <summary>A struct that holds a struct that holds an array, passed as it is.</summary>
internal static class Nested
{
    private const string Source = """
        struct Samples { float* values; int length; };
        struct Channel { Samples samples; float gain; };

        __global__ void amplify(Channel channel) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < channel.samples.length) channel.samples.values[i] *= channel.gain;
        }
        """;

    private record struct Samples(float[] Values, int Length);

    private record struct Channel(Samples Samples, float Gain);

    public static void Run(GpuContext gpu)
    {
        using var module = gpu.Compile(Source);
        Kernel amplify = module["amplify"];

        float[] values = [1, 2, 3, 4];
        var channel = new Channel(new Samples(values, values.Length), Gain: 10);
        amplify.Run(Grid.For(values.Length), channel);

        Expect.Each<float>(values, i => (i + 1) * 10f);
        Console.WriteLine($"nested: one run gives {string.Join(", ", values)}.");

        using var mirror = amplify.Mirror(0, channel);
        for (int step = 0; step < 3; step++)
        {
            amplify.Launch(Grid.For(values.Length), mirror);
        }

        mirror.Pull();

        Expect.Each<float>(values, i => (i + 1) * 10_000f);
        Console.WriteLine($"nested: three more launches on the device give {string.Join(", ", values)}.");
    }
}
