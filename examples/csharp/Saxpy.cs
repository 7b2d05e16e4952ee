using System.Diagnostics;

namespace Gx.Examples;

/// <summary>Compile a file, upload, launch and download.</summary>
internal static class Saxpy
{
    public static void Run(GpuContext gpu, int n)
    {
        float[] xs = new float[n];
        float[] ys = new float[n];
        for (int i = 0; i < n; i++)
        {
            xs[i] = i % 1000;
            ys[i] = i % 7;
        }

        var clock = Stopwatch.StartNew();
        using var module = gpu.CompileFile("examples/kernels/saxpy.cu");
        using var x = gpu.Upload(xs);
        using var y = gpu.Upload(ys);
        module["saxpy"].Launch(Grid.For(n), n, 2f, x, y);
        float[] result = y.ToArray();
        clock.Stop();

        Expect.Each<float>(result, i => (2 * xs[i]) + ys[i]);
        Console.WriteLine($"saxpy: all {n:N0} results are right, in {clock.ElapsedMilliseconds} ms.");
    }
}
