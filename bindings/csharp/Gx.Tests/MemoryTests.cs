using System.Runtime.InteropServices;

namespace Gx.Tests;

public sealed class MemoryTests : DeviceTest
{
    [Theory]
    [InlineData(0)]
    [InlineData(1)]
    [InlineData((24 << 20) + 3)]
    public void BytesComeBackUnchanged(int length)
    {
        byte[] bytes = new byte[length + 1];
        new Random(length).NextBytes(bytes);
        using var buffer = Gpu.Upload(bytes.AsSpan(1));
        Assert.Equal(length, buffer.ByteLength);
        Assert.True(bytes.AsSpan(1).SequenceEqual(buffer.ToArray()));
    }

    [Fact]
    public void LengthsMustMatch()
    {
        using var buffer = Gpu.Upload([1, 2, 3]);
        using var stream = Gpu.CreateStream();
        Refused<ArgumentException>(() => buffer.CopyFrom(new int[2]), "2", "3");
        Refused<ArgumentException>(() => buffer.CopyFrom([]), "0", "3");
        Refused<ArgumentException>(() => buffer.CopyTo(new int[4]), "3", "4");
        Refused<ArgumentException>(() => buffer.CopyFrom(buffer.Slice(1)));
        Refused<ArgumentException>(() => buffer.CopyToAsync(new int[2], stream));
        Refused<ArgumentException>(() => buffer.ConvertTo<float>(new float[2]));
        Assert.Equal([1, 2, 3], buffer.ToArray());
    }

    [Fact]
    public void SlicesAreViews()
    {
        var buffer = Gpu.Upload([0, 1, 2, 3, 4, 5]);
        DeviceBuffer<int> middle = buffer.Slice(1, 4).Slice(1, 2);
        middle.Fill(9);
        middle.Dispose();
        buffer.Slice(5).CopyFrom(middle.Slice(0, 1));
        Assert.Equal([0, 1, 9, 9, 4, 9], buffer.ToArray());
        Assert.Empty(buffer.Slice(6).ToArray());
        Assert.Throws<ArgumentOutOfRangeException>("start", () => buffer.Slice(7));
        Assert.Throws<ArgumentOutOfRangeException>("length", () => buffer.Slice(1, long.MaxValue));
        buffer.Dispose();
        Assert.Throws<ObjectDisposedException>(middle.ToArray);
    }

    [Fact]
    public void AViewReadsTheSameBytesAsAnotherType()
    {
        var buffer = Gpu.Upload([1f, 2, 3, 4]);
        DeviceBuffer<Float2> pairs = buffer.As<Float2>();
        pairs.Slice(1).Fill(new Float2(7, 8));
        Assert.Equal([1, 2, 7, 8], buffer.ToArray());
        Refused<GxArgumentException>(() => buffer.As<Float3>(), "16 bytes", "Float3");
        buffer.Dispose();
        Assert.Throws<ObjectDisposedException>(pairs.ToArray);
    }

    [Fact]
    public void FillTakesAPatternOfAnySize()
    {
        using var buffer = Gpu.Allocate<Float3>(1000);
        buffer.Fill(new Float3(1, 2, 3));
        Assert.Equal(Enumerable.Repeat(new Float3(1, 2, 3), 1000), buffer.ToArray());
    }

    [Fact]
    public void AnImageMayPassTwoGibibytes()
    {
        const int Side = 50_000;
        using var image = Gpu.AllocatePitched<byte>(Side, Side);
        var corner = new BufferRegion(Side - 2, Side - 1, 2, 1);
        image.CopyFrom([1, 2], corner);
        using var flat = Gpu.Borrow<byte>(image.Address, image.Pitch * Side);
        Assert.Equal([1, 2], flat.Slice(((Side - 1) * image.Pitch) + Side - 2, 2).ToArray());
        Assert.Throws<InvalidOperationException>(image.ToArray);
    }

    [Fact]
    public void ImpossibleSizesAreErrors()
    {
        Assert.Throws<ArgumentOutOfRangeException>("length", () => Gpu.Allocate<int>(-1));
        Assert.Throws<OverflowException>(() => Gpu.Allocate<Double4>(1L << 60));
        Assert.Throws<GxArgumentException>(() => Gpu.AllocatePitched<double>(int.MaxValue, int.MaxValue, int.MaxValue));
        GxException error = Assert.Throws<GxOutOfMemoryException>(() => Gpu.Allocate<byte>(1L << 46));
        Assert.Equal(GxStatus.OutOfMemory, error.Status);
    }

    [Fact]
    public void NumbersConvertOnTheWayUpAndDown()
    {
        using var buffer = Gpu.Upload<ushort, float>([0, 2, 65535], scale: 0.5, offset: -1);
        Assert.Equal([-1, 0, 32766.5f], buffer.ToArray());

        byte[] bytes = new byte[3];
        buffer.ConvertTo<byte>(bytes, offset: 0.75);
        Assert.Equal([0, 1, 255], bytes);

        buffer.ConvertFrom([(Half)1.5, (Half)2, (Half)(-3)]);
        Assert.Equal([1.5f, 2, -3], buffer.ToArray());
    }

    [Fact]
    public void AConversionThatFailsLeaksNothing()
    {
        Assert.Throws<GxArgumentException>(() => Gpu.Upload<Float2, float>(new Float2[4]));
        Assert.Throws<ArgumentOutOfRangeException>("scale", () => Gpu.Upload<byte, float>([1], scale: 0));
    }

    [Theory]
    [InlineData(HostMemoryKind.Pinned)]
    [InlineData(HostMemoryKind.Mapped)]
    [InlineData(HostMemoryKind.Managed)]
    public void KernelsUseHostMemoryInPlace(HostMemoryKind kind)
    {
        var host = Gpu.AllocateHost<int>(3, kind);
        Memory<int> memory = host.Memory;
        host.Span.Fill(1);
        Module["add"].Launch(Grid.For(2), host, 2, 10);
        Gpu.Synchronize();
        Assert.Equal([11, 11, 1], memory.ToArray());
        host.Dispose();
        Assert.Throws<ObjectDisposedException>(() => memory.ToArray());
    }

    [Fact]
    public void ARegisteredArrayStaysPutThroughACollection()
    {
        int[] values = [1, 2, 3];
        using var host = Gpu.Register(values.AsMemory(1));
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        Module["add"].Launch(Grid.For(2), host, 2, 10);
        Gpu.Synchronize();
        Assert.Equal([1, 12, 13], values);
    }

    [Fact]
    public void HostAddressesAreCopiedButNotBorrowed()
    {
        IntPtr native = Marshal.AllocHGlobal(8);
        Marshal.WriteInt64(native, 42);
        using var buffer = Gpu.Upload<long>(native, 1);
        Assert.Equal([42], buffer.ToArray());
        Assert.Throws<GxArgumentException>(() => Gpu.Borrow<long>(new DevicePointer((ulong)native), 1));
        Assert.Throws<GxArgumentException>(() => Gpu.Borrow<long>(buffer.Address, 1 << 30));
        Marshal.FreeHGlobal(native);
    }

    [Fact]
    public void BuffersAreCopiedBetweenContexts()
    {
        DeviceInfo? second = GpuContext.GetDevices()
            .FirstOrDefault(device => device.IsGpu == Gpu.Device.IsGpu && device.Id != Gpu.Device.Id);
        using var other = GpuContext.Create((second ?? Gpu.Device).Id);
        using var here = Gpu.Upload([1, 2]);
        using var there = other.Allocate<int>(2);
        there.CopyFrom(here);
        Assert.Equal([1, 2], there.ToArray());
        if (second is not null && Gpu.CanAccessPeer(other))
        {
            Gpu.EnablePeerAccess(other);
            Module["add"].Launch(Grid.For(2), there, 2, 10);
            Gpu.Synchronize();
            Assert.Equal([11, 12], there.ToArray());
        }
    }
}
