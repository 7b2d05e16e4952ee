namespace Gx.Examples;

/// <summary>A kernel that launches kernels. gx sees that, and links the device runtime.</summary>
internal static class ChildLaunch
{
    private const int Rows = 8;

    private const string Source = """
        __global__ void fill_row(int* row, int value) {
            row[threadIdx.x] = value;
        }

        // Row r of the triangle has r + 1 cells, and gets a launch of just that size.
        __global__ void fill_triangle(int* cells) {
            int r = threadIdx.x;
            fill_row<<<1, r + 1>>>(cells + r * (r + 1) / 2, r + 1);
        }
        """;

    public static void Run(GpuContext gpu)
    {
        int[] expected = [.. Enumerable.Range(1, Rows).SelectMany(row => Enumerable.Repeat(row, row))];
        int[] cells = new int[expected.Length];

        using var module = gpu.Compile(Source);
        module["fill_triangle"].Run(new Grid(1, Rows), cells);

        Expect.Each<int>(cells, i => expected[i]);
        Console.WriteLine($"child: {Rows} child launches filled {cells.Length} cells.");
    }
}
