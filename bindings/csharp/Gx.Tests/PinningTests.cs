using System.Buffers;
using System.Runtime.InteropServices;
using Gx.Native;

namespace Gx.Tests;

/// <summary>With a runtime that pins only arrays of primitives, as .NET Framework nearly does.</summary>
public sealed unsafe class PinningTests : DeviceTest, IDisposable
{
    private readonly Func<Array, GCHandle> _usual = Pins.AllocateHandle;

    public PinningTests() =>
        Pins.AllocateHandle = array => array.GetType().GetElementType()!.IsPrimitive
            ? _usual(array)
            : throw new ArgumentException("Object contains non-primitive or non-blittable data.");

    void IDisposable.Dispose()
    {
        Pins.AllocateHandle = _usual;
        Dispose();
    }

    [Fact]
    public void ThousandsOfArraysStayPutThroughACollection()
    {
        using var scratch = new Scratch();
        List<(DayOfWeek[] Array, IntPtr Address)> pinned = [];
        for (int i = 0; i < 2500; i++)
        {
            GC.KeepAlive(new byte[100]);
            var array = new DayOfWeek[3];
            pinned.Add((array, (IntPtr)scratch.Pin(array)));
        }

        Compact();
        Assert.All(pinned, each => Assert.Equal(each.Address, Marshal.UnsafeAddrOfPinnedArrayElement(each.Array, 0)));
    }

    [Fact]
    public void APartOfAnArrayIsPinnedUntilItsHandleIsDisposed()
    {
        static (WeakReference Array, MemoryHandle Pin) PinNewArray()
        {
            DayOfWeek[] days = [DayOfWeek.Monday, DayOfWeek.Friday];
            return (new WeakReference(days), Pins.Of<DayOfWeek>(days.AsMemory(1)));
        }

        (WeakReference array, MemoryHandle pin) = PinNewArray();
        Compact();
        Assert.Equal(DayOfWeek.Friday, *(DayOfWeek*)pin.Pointer);
        pin.Dispose();
        Assert.True(SpinWait.SpinUntil(() => Compact() && !array.IsAlive, TimeSpan.FromMinutes(1)));
    }

    [Fact]
    public void KernelsAndStreamsReadAndWriteThem()
    {
        using GpuModule module = Gpu.Compile("""
            struct Lamp { bool on; int watts; };
            __global__ void switch_on(Lamp* lamps, int index) { lamps[index].on = true; }
            """);
        Lamp[] lamps = [new(false, 40), new(false, 60), new(false, 100)];
        module["switch_on"].Run(OneThread, lamps, 0);
        using (HostBuffer<Lamp> registered = Gpu.Register<Lamp>(lamps))
        {
            module["switch_on"].Launch(OneThread, registered, 2);
            Gpu.Synchronize();
        }

        using GpuStream stream = Gpu.CreateStream();
        using DeviceBuffer<Lamp> buffer = Gpu.Upload<Lamp>(lamps);
        var copy = new Lamp[3];
        Wait(buffer.CopyToAsync(copy, stream));
        Assert.Equal([new(true, 40), new(false, 60), new(true, 100)], copy);
    }

    private static void Wait(Task task) => task.Wait();

    private static bool Compact()
    {
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
        return true;
    }

    private record struct Lamp(bool On, int Watts);
}
