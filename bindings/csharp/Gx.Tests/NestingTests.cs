namespace Gx.Tests;

public sealed class NestingTests : DeviceTest
{
    [Fact]
    public void JaggedRowsMayBeEmptyOrNull()
    {
        float[]?[] rows = [[5], [], [1, 2], null];
        float[] sums = [-1, -1, -1, -1];
        Module["sum_rows"].Run(new Grid(1, 4), rows, new[] { 1, 0, 2, 0 }, sums);
        Assert.Equal([5, 0, 3, 0], sums);
    }

    [Fact]
    public void ListsAndMemoriesAreArrays()
    {
        List<List<float>> rows = [new(capacity: 9) { 5 }, [1, 2]];
        float[] sums = [-1, -1, -1, -1];
        Module["sum_rows"].Run(new Grid(1, 2), rows, new ArraySegment<int>([7, 1, 2], 1, 2), sums.AsMemory(1, 2));
        Assert.Equal([-1, 5, 3, -1], sums);

        List<int> values = [1, 2];
        Module["add"].Run(Grid.For(2), values, 2, 10);
        Assert.Equal([11, 12], values);
    }

    [Fact]
    public void RectangularArraysAreFlat()
    {
        int[,] values = { { 1, 2 }, { 3, 4 } };
        Module["add"].Run(Grid.For(4), values, 4, 10);
        Assert.Equal(new[,] { { 11, 12 }, { 13, 14 } }, values);
    }

    [Fact]
    public void AnArrayOfStructsHoldsArrays()
    {
        Mesh[] meshes = [new(new Float3[1], 1), new(new Float3[3], 3)];
        int[] count = [0];
        Module["count_points"].Run(OneThread, meshes, meshes.Length, count);
        Assert.Equal([4], count);
    }

    [Fact]
    public void StructsInAListGetTheirFieldsBack()
    {
        List<Mesh> meshes = [new(new Float3[1], 1), new(new Float3[3], 3)];
        Module["drop_last_point"].Run(new Grid(1, 2), meshes);
        Assert.Equal([0, 2], meshes.Select(mesh => mesh.Count));
        Assert.Equal([0, 0, -1], meshes[1].Points.Select(point => point.Z));
    }

    [Fact]
    public void ALoneArrayOfObjectsIsOneArgument()
    {
        MeshObject[] meshes = [new() { Points = new Float3[2], Count = 2 }];
        Module["drop_last_point"].Run(OneThread, meshes);
        Assert.Equal(1, meshes[0].Count);
    }

    [Fact]
    public void ConstIsShallow()
    {
        var job = new Job<float[]>([1, 2], [10, 20], 2);
        Module["run_job"].Run(Grid.For(2), job);
        Assert.Equal([11, 22], job.Out);
    }

    [Fact]
    public void WhatIsConstOrReadOnlyIsNotCopiedBack()
    {
        int[] values = [1];
        Module["overwrite_const"].Run(OneThread, values);
        Module["add"].Run(OneThread, new ReadOnlyMemory<int>(values), 1, 10);
        Assert.Equal([1], values);
    }

    [Fact]
    public void AnObjectGetsItsInheritedAndPrivateFieldsBack()
    {
        var account = new Account([1, 2, 3]);
        Module["settle"].Run(OneThread, account);
        Assert.Equal(new Tally(6, new Particle(3, 0.5f)), account.Tally);
    }

    [Fact]
    public void DeviceBuffersArePassedWhereTheyAre()
    {
        List<DeviceBuffer<float>> buffers = [Gpu.Allocate<float>(1), Gpu.Allocate<float>(2), Gpu.Allocate<float>(3)];
        ulong[] addresses = new ulong[3];
        Module["store_addresses"].Run(new Grid(1, 3), buffers, addresses);
        Assert.Equal(buffers.Select(buffer => buffer.Address.Value), addresses);
        buffers.ForEach(buffer => buffer.Dispose());
    }

    [Fact]
    public void LaunchTakesAStructOfBuffers()
    {
        using var values = Gpu.Upload([0, 0]);
        Module["bump_both"].Launch(OneThread, new Pair<DeviceBuffer<int>>(values, values.Slice(1)));
        Assert.Equal([1, 10], values.ToArray());
    }

    [Fact]
    public void AnArrayThatAppearsTwiceStaysOne()
    {
        int[] shared = [0];
        Module["bump_both"].Run(OneThread, new Pair<int[]>(shared, shared));
        Assert.Equal([11], shared);
    }

    [Fact]
    public void AChainIsFollowedAndACycleIsRefused()
    {
        var last = new Node { Value = 2 };
        var first = new Node { Value = 1, Next = last };
        int[] sum = [0];
        Module["sum_nodes"].Run(OneThread, first, sum);
        Assert.Equal([3], sum);

        last.Next = first;
        Refused<GxMismatchException>(() => Module["sum_nodes"].Run(OneThread, first, sum), "node", "cycle");
    }

    [Fact]
    public void AVeryLongChainIsRefusedWithoutOverflowingTheStack()
    {
        Node chain = Enumerable.Range(0, 100_000).Aggregate(new Node(), (next, _) => new Node { Next = next });
        Assert.ThrowsAny<GxException>(() => Module["sum_nodes"].Run(OneThread, chain, new int[1]));
    }

    [Fact]
    public void WhatHasNoCounterpartIsRefusedByPath()
    {
        Kernel run = Module["run_job"];
        Refused<GxMismatchException>(() => run.Run(OneThread, new Job<string>([1], "text", 1)), "job", "a string");
        Refused<GxMismatchException>(() => run.Run(OneThread, new Job<HashSet<float>>([1], [], 1)), "HashSet<Single>");
        Refused<GxMismatchException>(() => run.Run(OneThread, new Job<double[]>([1], [1], 1)), "double", "float");
        Refused<GxMismatchException>(() => run.Run(OneThread, new Pair<int[]>([1], [1])), "Left");
    }

    [Fact]
    public void AMirrorStaysOnTheDeviceUntilPulled()
    {
        Kernel run = Module["run_job"];
        var job = new Job<float[]>([1, 2], [0, 0], 2);
        using var mirror = run.Mirror(0, job);
        run.Launch(Grid.For(2), mirror);
        run.Launch(Grid.For(2), mirror);
        Assert.Equal([0, 0], job.Out);
        mirror.Pull();
        Assert.Equal([2, 4], job.Out);

        mirror.Push(new Job<float[]>([1, 2, 3], [5, 5, 5], 3));
        run.Launch(Grid.For(3), mirror);
        Assert.Equal([6, 7, 8], mirror.Pull().Out);
    }

    [Fact]
    public void OneFieldOfAMirrorIsPushedOrPulled()
    {
        Kernel run = Module["run_job"];
        var job = new Job<float[]>([1, 2], [0, 0], 2);
        using var mirror = run.Mirror(0, job);
        run.Launch(Grid.For(2), mirror);
        mirror.PushField(nameof(job.N), job with { N = 1 });
        job.In[0] = 10;
        mirror.PushField(nameof(job.In));
        run.Launch(Grid.For(2), mirror);
        job.In[1] = -1;
        Assert.Equal([11, 2], mirror.PullField(nameof(job.Out)).Out);
        Assert.Equal([10, -1], job.In);
        Refused<GxNotFoundException>(() => mirror.PushField("Count"), "'Count'");
    }

    [Fact]
    public void PullGivesAStructsPlainFields()
    {
        using var mirror = Module["settle"].Mirror(0, (default(Tally), new[] { 4, 5 }, 2));
        Module["settle"].Launch(OneThread, mirror);
        Assert.Equal(9, mirror.Pull().Item1.Total);

        mirror.Value.Item2[0] = 100;
        mirror.Push();
        Module["settle"].Launch(OneThread, mirror);
        Assert.Equal(114, mirror.Pull().Item1.Total);
    }

    private record struct Mesh(Float3[] Points, int Count);

    private record struct Job<TOut>(float[] In, TOut Out, int N);

    private record struct Pair<T>(T Left, T Right);

    private record struct Particle(int Id, float Mass);

    private record struct Tally(int Total, Particle Last);

    private sealed class MeshObject
    {
        public required Float3[] Points { get; init; }

        public int Count { get; init; }
    }

    private class Ledger
    {
        public Tally Tally { get; }
    }

    private sealed class Account(int[] amounts) : Ledger
    {
        private readonly int[] _amounts = amounts;
        private readonly int _n = amounts.Length;
    }

    private sealed class Node
    {
        public Node? Next { get; set; }

        public int Value { get; init; }
    }
}
