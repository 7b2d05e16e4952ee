using System.Numerics;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Gx.Tests;

/// <summary>What passes, what warns and what is refused. A warning that a test does not read fails it.</summary>
public sealed class ValueTests : DeviceTest
{
    private readonly List<string> _warnings = [];

    [Fact]
    public void VariablesConvertAsArgumentsDo() => With(module =>
    {
        module.WriteSymbol("gain", 3);
        module.WriteSymbol("range", new Range(High: 2, Low: 1));
        module.WriteSymbol("table", new double[,] { { 5, 6 }, { 7, 8 } });
        var seen = new float[4];
        module["read_variables"].Run(OneThread, seen);
        Assert.Equal([3, 1, 7, 3], seen);

        Assert.Equal(3, module.ReadSymbol<int>("gain"));
        Assert.Equal(new Range(2, 1), module.ReadSymbol<Range>("range"));
        var table = new int[4];
        module.ReadSymbol("table", table);
        Assert.Equal([5, 6, 7, 8], table);

        module.WriteSymbol("gain", 2.5);
        Refused<GxMismatchException>(() => module.ReadSymbol<int>("gain"), "'gain'", "2.5");
        module.WriteSymbol("fixed", 4);
        Warned("'fixed' is const");
    });

    [Fact]
    public void AVariableKeepsItsBufferFromTheCollector() => With(module =>
    {
        using var texels = Gpu.Upload([1]);
        using var texture = texels.CreateTexture();
        module.WriteSymbol("image", texture);
        long before = Live().Bytes;
        WriteUnheldBuffer(module);
        Collect();
        Assert.Equal(before + 8, Live().Bytes);
        Assert.Equal(21, Result<int>(module["read_references"]));
        module.WriteSymbol("row", null);
        Collect();
    });

    [Fact]
    public void BitFieldsAndUnionsLeaveTheOtherFieldsMatched() => With(module =>
    {
        Assert.Equal(6, Result<int>(module["read_cursor"], new Cursor([2, 4, 6], 1, true, 1)));
        Assert.Equal(6, Result<int>(module["read_choice"], new Choice([2, 4, 6], 2, 0)));

        using var swapped = Gpu.Compile(
            "struct S { float gain; int count; unsigned on : 1; }; __global__ void k(S s, float* o) { *o = s.gain; }");
        Assert.Equal(2.5f, Result<float>(swapped["k"], new Swapped(Count: 3, Gain: 2.5f, On: 0)));

        using var items = Gpu.Upload([2, 4, 6]);
        Assert.Equal(7, Result<int>(module["read_choice"], new Overlaid { Items = items.Address, Index = 2, Flag = 1 }));
    });

    [Fact]
    public void NamesMatchAcrossHabitsOrWarnWithBothLists() => With(module =>
    {
        Kernel kernel = module["read_size"];
        Assert.Equal(302, Result<int>(kernel, new Prefixed(height: 2, width: 3)));
        Assert.Equal(302, Result<int>(kernel, FSharpRecord(("Height", 2), ("Width", 3))));

        Assert.Equal(405, Result<int>(kernel, new Shape(Rows: 4, Cols: 5)));
        Warned("int Rows at 0; int Cols at 4", "int width at 0; int height at 4");
        Assert.Equal(405, Result<int>(kernel, new ShapeClass(Rows: 4, Cols: 5)));
        Warned("int Rows; int Cols;", "by position");
    });

    [Fact]
    public void TheSameNumbersPassHoweverGrouped() => With(module =>
    {
        using var floats = Gpu.Upload([1f, 2, 3, 4, 5, 6, 7, 8]);
        using var bytes = Gpu.Upload<byte>([1, 0, 0, 4]);
        Assert.Equal(8, Result<float>(module["last_of_four"], floats));
        Assert.Equal(4, Result<int>(module["last_of_bytes"], bytes));
        Assert.Equal(21, Result<float>(module["sum_six"], floats.As<Vector2>()));
        Assert.Equal(4, Result<float>(module["second_of"], new Complex(3, 4)));

        Refused<GxMismatchException>(() => Result<uint>(module["first_word"], bytes), "As<T>()");
        Assert.Equal(0x04000001u, Result<uint>(module["first_word"], bytes.As<uint>()));
    });

    [Fact]
    public void APitchedBufferWarnsAndADenseOneIsRight() => With(module =>
    {
        float[,] numbers = { { 1, 2, 3 }, { 4, 5, 6 } };
        using var pitched = Gpu.Upload(numbers);
        Assert.Equal(4, Result<float>(module["below_first"], pitched, pitched.Pitch / sizeof(float)));
        Result<float>(module["sum_six"], pitched);
        Warned("'numbers' has gaps", "UploadDense");

        using var dense = Gpu.UploadDense(numbers);
        Assert.Equal(21, Result<float>(module["sum_six"], dense));
        using var volume = Gpu.UploadDense(new int[,,] { { { 1 }, { 2 } }, { { 3 }, { 4 } } });
        Assert.Equal([1, 2, 3, 4], volume.ToArray());
    });

    [Fact]
    public unsafe void AFrameTakesAStrideAConversionAndAStream()
    {
        ushort[] frame = [2, 4, 6, 99, 8, 10, 12, 99];
        using var image = Gpu.AllocatePitched<float>(3, 2);
        using var stream = Gpu.CreateStream();
        fixed (ushort* first = frame)
        {
            image.ConvertFrom<ushort>((nint)first, rowPitch: 8, scale: 0.5, stream: stream);
            stream.Synchronize();
            Assert.Equal([1, 2, 3, 4, 5, 6], image.ToArray());
            image.ConvertTo<ushort>((nint)first, rowPitch: 8, offset: 1);
        }

        Assert.Equal([2, 3, 4, 99, 5, 6, 7, 99], frame);
    }

    [Fact]
    public void ATreeSumIsRightUnderACoveringGrid() => With(module =>
    {
        var total = new HostVariable<int>();
        module["tree_sum"].Run(Grid.For(200), 200, total);
        Assert.Equal(200, total.Value);
    });

    [Fact]
    public void ReadOnlyMemoryForAWritablePointerWarns() => With(module =>
    {
        module["increment"].Run(OneThread, new ReadOnlyMemory<int>([1]));
        Warned("'number' is read-only");
    });

    private static T Result<T>(Kernel kernel, params object[] arguments)
        where T : unmanaged
    {
        var result = new HostVariable<T>();
        kernel.Run(OneThread, [.. arguments, result]);
        return result.Value;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void WriteUnheldBuffer(GpuModule module) => module.WriteSymbol("row", Gpu.Upload([10, 20]));

    /// <summary>F# keeps a record's field X in "X@", which C# cannot declare.</summary>
    private static object FSharpRecord(params (string Name, int Value)[] fields)
    {
        TypeBuilder builder = AssemblyBuilder
            .DefineDynamicAssembly(new AssemblyName("Records"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Records")
            .DefineType("Record", TypeAttributes.Public);
        foreach ((string name, _) in fields)
        {
            builder.DefineField(name + "@", typeof(int), FieldAttributes.Public);
        }

        Type type = builder.CreateType();
        object record = Activator.CreateInstance(type)!;
        foreach ((string name, int value) in fields)
        {
            type.GetField(name + "@")!.SetValue(record, value);
        }

        return record;
    }

    private void With(Action<GpuModule> test)
    {
        using GpuModule module = Gpu.CompileFile(Path.Combine(AppContext.BaseDirectory, "values.cu"));
        GxLibrary.SetWarningHandler(_warnings.Add);
        try
        {
            test(module);
        }
        finally
        {
            GxLibrary.SetWarningHandler(null);
        }

        Assert.Empty(_warnings);
    }

    private void Warned(params string[] words)
    {
        string warning = Assert.Single(_warnings);
        Assert.All(words, word => Assert.Contains(word, warning));
        _warnings.Clear();
    }

    private record struct Range(float High, float Low);

    private record struct Cursor(int[] Items, int Index, bool IsOn, int Step);

    private record struct Choice(int[] Items, int Index, uint Flag);

    private record struct Swapped(int Count, float Gain, uint On);

    private record struct Shape(int Rows, int Cols);

    private sealed record ShapeClass(int Rows, int Cols);

    /// <summary>It has the size of the kernel's Choice, with its fields elsewhere.</summary>
    [StructLayout(LayoutKind.Explicit)]
    private struct Overlaid
    {
        [FieldOffset(0)] public DevicePointer Items;
        [FieldOffset(8)] public uint Flag;
        [FieldOffset(8)] public float Real;
        [FieldOffset(12)] public int Index;
    }

#pragma warning disable IDE1006 // The prefix is what is tested.
    private readonly struct Prefixed(int height, int width)
    {
        public readonly int m_height = height;
        public readonly int m_width = width;
    }
#pragma warning restore IDE1006
}
