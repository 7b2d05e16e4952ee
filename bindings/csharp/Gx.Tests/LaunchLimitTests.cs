namespace Gx.Tests;

public sealed class LaunchLimitTests : DeviceTest
{
    [Fact]
    public void ALimitIsSetAndRead()
    {
        long before = Gpu.GetLimit(DeviceLimit.Stack);
        Gpu.SetLimit(DeviceLimit.Stack, 40 << 10);
        Assert.Equal(40 << 10, Gpu.GetLimit(DeviceLimit.Stack));
        Gpu.SetLimit(DeviceLimit.Stack, before);
        Refused<GxArgumentException>(() => Gpu.SetLimit(DeviceLimit.Printf, 1L << 50), "printf limit");
    }

    [Fact]
    public void ACoveringGridIsWholeClusters()
    {
        Assert.SkipWhen(Gpu.Device.IsGpu && Gpu.Device.Architecture < 90, "Clusters need compute capability 9.0.");
        using var module = Gpu.Compile("__global__ void count(int* blocks) { *blocks = gridDim.x; }");
        int[] blocks = [0];
        module["count"].Run(Grid.For(700).WithBlock(256).WithCluster(4), blocks);
        Assert.Equal([4], blocks);
    }
}
