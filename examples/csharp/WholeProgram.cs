namespace Gx.Examples;

/// <summary>Run a kernel from a file that has its own main, as written for nvcc.</summary>
internal static class WholeProgram
{
    private record struct Range(uint First, uint Count);

    public static void Run(GpuContext gpu)
    {
        const int Limit = 100_000;
        using var module = gpu.CompileFile("examples/kernels/primes.cu");
        Console.Write(module.Log);

        // The launch in main makes this instance of the template.
        int[] total = [0];
        module["count_primes<int>"].Run(Grid.For(Limit), new Range(0, Limit), total);

        Expect.Each<int>(total, _ => 9592);
        Console.WriteLine($"program: there are {total[0]:N0} primes below {Limit:N0}.");
    }
}
