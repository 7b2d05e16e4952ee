using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Gx.Marshalling;

namespace Gx.Tests;

public sealed unsafe class LayoutTests : DeviceTest
{
    [Fact]
    public void FiveBoolsAreFiveBytes()
    {
        using var device = Gpu.Upload<byte>([9, 9, 9, 9, 9, 9, 9, 9]);
        using var bools = Gpu.Borrow<bool>(device.Address, 5);
        bools.CopyFrom([true, false, true, true, false]);
        Assert.Equal([1, 0, 1, 1, 0, 9, 9, 9], device.ToArray());

        byte[] host = [7, 7, 7, 7, 7, 7, 7, 7];
        bools.CopyTo(MemoryMarshal.Cast<byte, bool>(host.AsSpan(0, 5)));
        Assert.Equal([1, 0, 1, 1, 0, 7, 7, 7], host);
    }

    [Fact]
    public void BoolsAndVectorsReachTheKernel()
    {
        using var flags = Gpu.Allocate<int>(2);
        using var vectors = Gpu.Allocate<Float4>(2);
        Module["store_flags"].Launch(OneThread, true, false, flags);
        Module["store_vector"].Launch(OneThread, 10, new Float4(1, 2, 3, 4), vectors);
        Module["store_vector"].Launch(OneThread, 20, new Vector4(5, 6, 7, 8), vectors.Slice(1));
        Assert.Equal([1, 0], flags.ToArray());
        Assert.Equal([new Float4(11, 2, 3, 4), new Float4(25, 6, 7, 8)], vectors.ToArray());
    }

    [Fact]
    public void APackedStructArrivesWithTheRightValues()
    {
        using var result = Gpu.Allocate<double>(1);
        Module["store_reading"].Launch(OneThread, new PackedReading(true, 2.5), result);
        Assert.Equal([2.5], result.ToArray());
    }

    [Fact]
    public void SwappedFieldsMatchByNameAndTuplesByPosition()
    {
        using var result = Gpu.Allocate<Particle>(2);
        Module["store_particle"].Launch(OneThread, new SwappedParticle(Mass: 1.5f, Id: 3), result);
        Module["store_particle"].Launch(OneThread, (4, 2.5f), result.Slice(1));
        Assert.Equal([new Particle(3, 1.5f), new Particle(4, 2.5f)], result.ToArray());
    }

    [Fact]
    public void ATupleKeepsItsOrderThoughTheRuntimeRearrangesIt()
    {
        using var result = Gpu.Allocate<double>(1);
        Module["store_reading"].Launch(OneThread, (true, 2.5), result);
        Assert.Equal([2.5], result.ToArray());
    }

    [Fact]
    public void ABufferOfSwappedStructsIsRefused()
    {
        using var result = Gpu.Allocate<SwappedParticle>(1);
        Refused<GxMismatchException>(
            () => Module["store_particle"].Launch(OneThread, new Particle(1, 1), result), "SwappedParticle", "mass");
    }

    [Fact]
    public void InlineArraysAndPointersAreFieldsOfAPlainStruct()
    {
        using var result = Gpu.Allocate<float>(1);
        var filter = new Filter<DevicePointer> { Inverted = true, Out = result.Address };
        filter.Taps[2] = 20;
        filter.Weights[1] = 0.5f;
        Module["apply_filter"].Launch(OneThread, filter);
        Assert.Equal([120.5f], result.ToArray());
    }

    [Fact]
    public void InlineArraysAreFieldsOfAStructWithReferences()
    {
        var filter = new Filter<float[]> { Enabled = true, Out = new float[1] };
        filter.Taps[2] = 30;
        filter.Weights[1] = 0.25f;
        Module["apply_filter"].Run(OneThread, filter);
        Assert.Equal([1030.25f], filter.Out);
    }

    [Fact]
    public void OffsetsAreTheManagedOnes()
    {
        PlainType filter = PlainType.Of(typeof(Filter<DevicePointer>))!;
        Assert.Equal(24, filter.Size);
        Assert.Equal(
            [("Enabled", 0, 0), ("Inverted", 1, 0), ("Taps", 2, 3), ("Weights", 8, 2), ("Out", 16, 0)],
            filter.Members.Select(member => (member.Name, member.Offset, member.Length)));
        Assert.Equal([0, 1], PlainType.Of(typeof(PackedReading))!.Members.Select(member => member.Offset));
    }

    [Fact]
    public void AUnionIsCheckedByItsSize()
    {
        using var result = Gpu.Allocate<Particle>(1);
        Module["store_particle"].Launch(OneThread, new Union { Particle = new Particle(1, 2) }, result);
        Assert.Equal([new Particle(1, 2)], result.ToArray());
    }

    [Fact]
    public void TheSourceGeneratorKeepsTypesThatAreOnlyReachedThroughFields()
    {
        MethodInfo keep = typeof(LayoutTests).Assembly.GetType("Gx.Generated.KeptFields")!
            .GetMethod("Keep", BindingFlags.Static | BindingFlags.NonPublic)!;
        string?[] kept = [.. keep.GetCustomAttributes<DynamicDependencyAttribute>()
            .Select(each => each.TypeName ?? each.Type!.FullName)];
        Assert.Contains("Gx.Tests.LayoutTests.TwoFloats", kept);
        Assert.Contains("Gx.Tests.NestingTests.Tally", kept);
        Assert.Contains("Gx.Float3", kept);
    }

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    private record struct PackedReading(bool Valid, double Value);

    private record struct Particle(int Id, float Mass);

    private record struct SwappedParticle(float Mass, int Id);

    [InlineArray(2)]
    private struct TwoFloats
    {
        private float _first;
    }

    private struct Filter<TOut>
    {
        public bool Enabled;
        public bool Inverted;
        public fixed short Taps[3];
        public TwoFloats Weights;
        public TOut Out;
    }

    [StructLayout(LayoutKind.Explicit)]
    private struct Union
    {
        [FieldOffset(0)]
        public Particle Particle;

        [FieldOffset(0)]
        public long Bits;
    }
}
