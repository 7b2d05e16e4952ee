namespace Gx.Tests;

/// <summary>The code that docs/csharp.md shows, where no example has it.</summary>
public sealed class GuideTests : DeviceTest
{
    [Fact]
    public void Compiling()
    {
        using var gpu = GpuContext.Create();
        using var module = gpu.Compile(
            "template <class T> __global__ void scale(T* values) { values[threadIdx.x] *= FACTOR; }",
            new CompileOptions { Defines = { "FACTOR=3" }, Instantiations = { "scale<float>" } });
        Kernel scale = module["scale<float>"];

        float[] values = [1, 2];
        scale.Run(new Grid(1, 2), values);
        Assert.Equal([3, 6], values);
    }

    [Fact]
    public void Buffers()
    {
        GpuContext gpu = Gpu;
        using DeviceBuffer<int> buffer = gpu.Allocate<int>(6);
        buffer.Fill(0);
        buffer.Slice(2, 3).CopyFrom([7, 8, 9]);
        int[] all = buffer.ToArray();

        Assert.Equal([0, 0, 7, 8, 9, 0], all);
    }

    [Fact]
    public void Images()
    {
        (GpuContext gpu, GpuModule module) = (Gpu, Module);
        using PitchedBuffer<ushort> image = gpu.Upload(new ushort[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        module["add_row_index"].Launch(new Grid(1, (image.Width, image.Height)), image, image.Pitch);
        ushort[] column = new ushort[2];
        image.CopyTo(column, new BufferRegion(x: 1, y: 0, width: 1, height: 2));

        Assert.Equal([2, 105], column);
    }

    [Fact]
    public async Task Graphs()
    {
        (GpuContext gpu, GpuModule module) = (Gpu, Module);
        using var values = gpu.Upload([0]);
        using GpuStream stream = gpu.CreateStream();
        using GpuGraph graph = stream.Record(() =>
        {
            module["add"].Launch(Grid.For(1).On(stream), values, 1, 10);
            module["add"].Launch(Grid.For(1).On(stream), values, 1, 20);
        });
        graph.Launch(stream);
        graph.SetArguments(launch: 1, values, 1, 500);
        graph.Launch(stream);
        await stream;

        Assert.Equal([540], values.ToArray());
    }
}
