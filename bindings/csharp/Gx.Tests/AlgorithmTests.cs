namespace Gx.Tests;

public sealed class AlgorithmTests : DeviceTest
{
    private static readonly float[] s_numbers = [0.25f, 1, 0, 0.5625f];

    [Fact]
    public void TheManualsLinesWork()
    {
        using DeviceBuffer<float> x = Gpu.Upload(s_numbers);
        using DeviceBuffer<Peak> peaks = Gpu.Upload([new Peak(0, 3), new Peak(1, 8), new Peak(2, 5)]);
        using DeviceBuffer<int> keys = Gpu.Upload([3, -1, 3, 0]);
        using DeviceBuffer<double> noise = Gpu.Allocate<double>(1000);

        float total = x.Sum();
        (float least, float most) = x.MinMax();
        Peak top = peaks.Reduce("a.Height > b.Height ? a : b", new Peak(-1, 0));
        using DeviceBuffer<float> roots = x.Map<float>("sqrtf(x)");
        using DeviceBuffer<float> bright = x.Where("x > limit", ("limit", 0.5f));
        using DeviceBuffer<float> sums = x.Scan();
        using DeviceBuffer<long> counts = x.Histogram(4, 0f, 1f);
        keys.Sort(x);
        noise.FillNormal(seed: 7);

        Assert.Equal((1.8125f, 0, 1, new Peak(1, 8)), (total, least, most, top));
        Assert.Equal([0.5f, 1, 0, 0.75f], roots.ToArray());
        Assert.Equal([1, 0.5625f], bright.ToArray());
        Assert.Equal([0.25f, 1.25f, 1.25f, 1.8125f], sums.ToArray());
        Assert.Equal([1, 1, 1, 0], counts.ToArray());
        Assert.Equal([-1, 0, 3, 3], keys.ToArray());
        Assert.Equal([1, 0.5625f, 0.25f, 0], x.ToArray());
        Assert.InRange(noise.ToArray().Average(number => number * number), 0.8, 1.2);
    }

    [Fact]
    public void MapsTakeSeveralBuffersAndMakeStructs()
    {
        using DeviceBuffer<Float2> points = Gpu.Upload([new Float2(3, 4), new Float2(6, 8)]);
        using DeviceBuffer<Half> weights = Gpu.Upload([(Half)2, (Half)3]);
        int[] labels = [70, 80];
        var expression = new GpuExpression("Peak{labels[i], hypotf(x.x, x.Y) * y}", ("labels", labels));

        using DeviceBuffer<Peak> peaks = points.Map<Peak>(expression, weights);

        Assert.Equal([new Peak(70, 10), new Peak(80, 30)], peaks.ToArray());
    }

    [Fact]
    public void ResultsStayOnTheDeviceInAGraph()
    {
        using GpuStream stream = Gpu.CreateStream();
        using PitchedBuffer<byte> image = Gpu.Upload(new byte[,] { { 200, 100 }, { 7, 50 } });
        using HostBuffer<long> found = Gpu.AllocateHost<long>(2);
        using DeviceBuffer<int> total = Gpu.Allocate<int>(1);
        using GpuGraph graph = stream.Record(() =>
        {
            image.SortDescending(stream);
            image.MinMaxTo(null, found, stream);
            image.SumTo(total, stream);
        });

        graph.Launch(stream);
        stream.Synchronize();

        Assert.Equal([3, 0], found.Span.ToArray());
        Assert.Equal([357], total.ToArray());
        Assert.Equal((101, 357L), (image.Sum(stream), image.Sum<long>(stream)));
        using DeviceBuffer<byte> before = image.ExclusiveScan(1);
        Assert.Equal([1, 201, 45, 95], before.ToArray());
    }

    [Fact]
    public void AFailureLeavesNoResultBehind()
    {
        using DeviceBuffer<float> x = Gpu.Upload(s_numbers);

        Refused<GxCompileException>(() => x.Map<float>("x + typo"), "expression(1)", "typo");
        Refused<GxMismatchException>(() => x.Where("x > limit", ("limit", "0.5")), "'limit'");
        Refused<ArgumentException>(() => x.Map<float>("x + y", x.Slice(1)), "3", "4");
        Refused<ArgumentOutOfRangeException>(() => x.Histogram(8, 1, 0), "lower one first");
        x.Dispose();
        Refused<ObjectDisposedException>(() => x.Sum());
    }

    private readonly record struct Peak(int Index, float Height);
}
