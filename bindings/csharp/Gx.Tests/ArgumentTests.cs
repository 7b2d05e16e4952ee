namespace Gx.Tests;

public sealed class ArgumentTests : DeviceTest
{
    private enum Level
    {
        High = 7,
    }

    [Fact]
    public void NumbersConvertAndAreNeverReinterpreted()
    {
        using var result = Gpu.Allocate<float>(2);
        Module["store_float"].Launch(OneThread, 1.5, result);
        Module["store_float"].Launch(OneThread, 3, result.Slice(1));
        Assert.Equal([1.5f, 3f], result.ToArray());
    }

    [Fact]
    public void EnumsAndHalvesAreNumbers()
    {
        using var result = Gpu.Allocate<float>(2);
        Module["store_float"].Launch(OneThread, Level.High, result);
        Module["store_float"].Launch(OneThread, (Half)0.25, result.Slice(1));
        Assert.Equal([7f, 0.25f], result.ToArray());
    }

    [Fact]
    public void NumbersThatDoNotFitAreRefusedAndTheContextStillWorks()
    {
        using var result = Gpu.Allocate<int>(1);
        Kernel store = Module["store_int"];
        Refused<GxMismatchException>(() => store.Launch(OneThread, 2.5, result), "'value'");
        Refused<GxMismatchException>(() => store.Launch(OneThread, 1L << 31, result), "'value'");
        Refused<GxMismatchException>(() => store.Launch(OneThread, 1, 1024), "'out'");
        Refused<GxMismatchException>(() => store.Launch(OneThread, 1), "store_int(int value, int* out)");
        store.Launch(OneThread, 9L, result);
        Assert.Equal([9], result.ToArray());
    }

    [Fact]
    public void ABufferOfAnotherTypeIsRefused()
    {
        using var doubles = Gpu.Allocate<double>(1);
        Refused<GxMismatchException>(() => Module["store_float"].Launch(OneThread, 1f, doubles), "double", "float");
    }

    [Fact]
    public void ChecksCanBeTurnedOff()
    {
        using var bits = Gpu.Allocate<int>(2);
        Module["store_float"].Launch(OneThread.Unchecked(), 1f, bits);
        using var gpu = GpuContext.Create();
        using var module = LoadKernels(gpu);
        gpu.SetChecks(false);
        module["store_float"].Launch(OneThread, 2f, bits.Slice(1));
        gpu.Synchronize();
        Assert.Equal([0x3F80_0000, 0x4000_0000], bits.ToArray());
    }

    [Fact]
    public void AHostArrayIsRefusedByLaunch() =>
        Refused<GxMismatchException>(() => Module["store_int"].Launch(OneThread, 1, new int[1]), "'out'", "host");

    [Fact]
    public void NullIsANullPointer()
    {
        using var result = Gpu.Upload([false, false, true]);
        using var present = Gpu.Allocate<float>(1);
        Module["is_null"].Launch(OneThread, null, result);
        Module["is_null"].Launch(OneThread, (DeviceBuffer<float>?)null, result.Slice(1));
        Module["is_null"].Launch(OneThread, present.Address, result.Slice(2));
        Assert.Equal([true, true, false], result.ToArray());
    }

    [Fact]
    public void ADisposedBufferIsRefusedEvenIfItsAddressIsReused()
    {
        var stale = Gpu.Allocate<int>(1);
        stale.Dispose();
        using var fresh = Gpu.Allocate<int>(1);
        Assert.Throws<ObjectDisposedException>(() => Module["store_int"].Launch(OneThread, 1, stale));
    }

    [Fact]
    public void ALaunchAllocatesNothing()
    {
        using var sum = Gpu.Allocate<double>(1);
        using var x = Gpu.Upload([1f]);
        using var y = Gpu.Upload([0f]);
        using var stream = Gpu.CreateStream();
        void Launch()
        {
            Module["saxpy"].Launch(Grid.For(1).On(stream), 1, 2f, x, y);
            Module["sum_fifteen"].Launch(
                OneThread, (sbyte)1, (byte)2, (short)3, (ushort)4, 5, 6u, 7L, 8ul, 9f, 10.0, true,
                new Int2(0, 12), new Float3(0, 0, 13), Level.High, 15, sum);
        }

        Launch();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 200; i++)
        {
            Launch();
        }

        Assert.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Gpu.Synchronize();
        Assert.Equal([103.0], sum.ToArray());
        Assert.Equal([402f], y.ToArray());
    }

    [Fact]
    public void GridsHaveTheSizesAskedFor()
    {
        int[] sides = new int[6];
        Module["store_dimensions"].Run(new Grid((2, 3, 4), (5, 6)), sides);
        Assert.Equal([2, 3, 4, 5, 6, 1], sides);
        Module["store_dimensions"].Run(Grid.For(17, 8, 3).WithBlock((8, 4, 2)).Cooperative(), sides);
        Assert.Equal([3, 2, 2, 8, 4, 2], sides);
    }

    [Fact]
    public void AGridForNoItemsLaunchesNothing()
    {
        Module["fault"].Launch(Grid.For(0));
        Module["fault"].Launch(Grid.For(8, 0));
        Module["fault"].Launch(Grid.For(8, 8, 0));
        Assert.Null(Record.Exception(Gpu.Synchronize));
    }

    [Fact]
    public void ImpossibleGridsAreRefused()
    {
        Assert.Throws<ArgumentOutOfRangeException>("width", () => Grid.For(-1));
        Assert.Throws<ArgumentOutOfRangeException>("blocks", () => new Grid((1, 0), 1));
        Refused<GxArgumentException>(() => Module["fault"].Launch(new Grid(1, 2048)), "1024");
    }

    [Fact]
    public void LargeSharedMemoryNeedsNoOptIn()
    {
        const int Words = 15_000;
        int[] values = [1, 2, 3];
        Module["reverse_through_shared"].Run(new Grid(1, 3).WithSharedBytes(Words * sizeof(int)), values, Words - 1);
        Assert.Equal([3, 2, 1], values);
    }
}
