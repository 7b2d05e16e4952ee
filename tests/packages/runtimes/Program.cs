using System.Numerics;

namespace Gx.RuntimeTests;

/// <summary>What depends on the runtime: reflection, managed layouts and callbacks.</summary>
/// <remarks>It has no test framework, whose own reflection would keep what the trimmer should remove.</remarks>
internal sealed unsafe class Program(GpuContext gpu, GpuModule module)
{
    private static readonly Grid s_oneThread = new(1, 1);

    private static int Main()
    {
#if NETFRAMEWORK
        Framework.RefusePins();
#endif
        using var gpu = GpuContext.Create();
        using var module = gpu.CompileFile(Path.Combine(AppContext.BaseDirectory, "kernels.cu"));
        var tests = new Program(gpu, module);
        bool[] passed =
        [
            Check("A list of structs that hold arrays", tests.ListOfStructs, (2, -1f)),
            Check("An object with inherited and private fields", tests.Inheritance, (6, 3)),
            Check("Lists, segments and memories", tests.Collections, (5f, 3f)),
            Check("A mirrored tuple", tests.MirroredTuple, 9),
            Check("A tuple that the runtime rearranges", tests.RearrangedTuple, 2.5),
            Check("Fixed buffers in a plain struct", tests.PlainFixedBuffers, 1130.25f),
            Check("Fixed buffers beside a reference", tests.FixedBuffersBesideAReference, 1130.25f),
            Check("Another assembly's struct as a texel", tests.Texel, 5f),
            Check("An awaited copy", tests.AwaitedCopy, 7),
            Check("Arrays that .NET Framework cannot pin", tests.UnpinnableArrays, (4, 1, 0)),
            Check("A class from the build", tests.BuiltClass, 4.5f),
            Check("An awaited compile and run", tests.AwaitedRun, 7),
#if NETFRAMEWORK
            Check("An unloaded domain", Framework.WarnsAfterUnloading, true),
#endif
        ];
        return passed.All(each => each) ? 0 : 1;
    }

    private static bool Check<T>(string name, Func<T> test, T expected)
        where T : IEquatable<T>
    {
        T actual = test();
        Console.WriteLine(actual.Equals(expected) ? $"{name}: passed" : $"{name}: {actual}, not {expected}");
        return actual.Equals(expected);
    }

    private static Filter<TOut> FilterInto<TOut>(TOut result)
    {
        var filter = new Filter<TOut> { Enabled = true, Inverted = true, Out = result };
        filter.Taps[2] = 30;
        filter.Weights[1] = 0.25f;
        return filter;
    }

    private float BuiltClass()
    {
        using var built = new global::Runtimes.BuiltModule(gpu);
        var table = default(global::Runtimes.BuiltModule.Table);
        var row = table.rows[1];
        row[2] = 1;
        table.rows[1] = row;
        table.pair[1] = 2;
        built.First = table;
        var sum = new HostVariable<float>();
#if NETFRAMEWORK
        built.RunAddUp(s_oneThread, table, new[] { built.First }, 0.5f, sum);
#else
        built.RunAddUp(s_oneThread, table, new[] { built.First }, (Half)0.5f, sum);
#endif
        return sum.Value;
    }

    private int AwaitedRun()
    {
        using GpuModule compiled = gpu.CompileAsync("__global__ void set(int* x) { *x = 7; }").Result;
        var x = new HostVariable<int>();
        compiled["set"].RunAsync(s_oneThread, x).Wait();
        return x.Value;
    }

    private (int, float) ListOfStructs()
    {
        List<Mesh> meshes = [new(new Float3[3], 3)];
        module["drop_last_point"].Run(s_oneThread, meshes);
        return (meshes[0].Count, meshes[0].Points[2].Z);
    }

    private (int, int) Inheritance()
    {
        var account = new Account([1, 2, 3]);
        module["settle"].Run(s_oneThread, account);
        return (account.Tally.Total, account.Tally.Last.Id);
    }

    private (float, float) Collections()
    {
        List<List<float>> rows = [[5], [1, 2]];
        float[] sums = new float[4];
        module["sum_rows"].Run(new Grid(1, 2), rows, new ArraySegment<int>([7, 1, 2], 1, 2), sums.AsMemory(1, 2));
        return (sums[1], sums[2]);
    }

    private int MirroredTuple()
    {
        int[] amounts = [4, 5];
        using var mirror = module["settle"].Mirror(0, (default(Tally), amounts, 2));
        module["settle"].Launch(s_oneThread, mirror);
        return mirror.Pull().Item1.Total;
    }

    private double RearrangedTuple()
    {
        using var result = gpu.Allocate<double>(1);
        module["store_reading"].Launch(s_oneThread, (true, 2.5), result);
        return result.ToArray()[0];
    }

    private float PlainFixedBuffers()
    {
        using var result = gpu.Allocate<float>(1);
        module["apply_filter"].Launch(s_oneThread, FilterInto(result.Address));
        return result.ToArray()[0];
    }

    private float FixedBuffersBesideAReference()
    {
        float[] result = [0];
        module["apply_filter"].Run(s_oneThread, FilterInto(result));
        return result[0];
    }

    private float Texel()
    {
        using var array = gpu.CreateArray<Vector4>(1);
        array.CopyFrom([new Vector4(0, 0, 0, 5)]);
        return array.ToArray()[0].W;
    }

    private int AwaitedCopy()
    {
        using var stream = gpu.CreateStream();
        using var buffer = gpu.Upload([7]);
        int[] result = [0];
        buffer.CopyToAsync(result, stream).Wait();
        return result[0];
    }

    private (int, int, int) UnpinnableArrays()
    {
        using var lights = gpu.Compile("""
            struct Lamp { bool on; int watts; };
            __global__ void dim(Lamp* lamps) { lamps->watts /= 10; }
            """);
        Lamp[] lamps = [new(true, 40), new(true, 10), new(true, 5)];
        lights["dim"].Run(s_oneThread, lamps);
        lights["dim"].Run(s_oneThread, lamps.AsMemory(1));
        using var stream = gpu.CreateStream();
        using var off = gpu.Upload([default(Lamp)]);
        off.CopyToAsync(lamps.AsMemory(2), stream).Wait();
        return (lamps[0].Watts, lamps[1].Watts, lamps[2].Watts);
    }

    private record struct Lamp(bool On, int Watts);

    private record struct Mesh(Float3[] Points, int Count);

    private record struct Particle(int Id, float Mass);

    private record struct Tally(int Total, Particle Last);

    private struct Filter<TOut>
    {
        public bool Enabled;
        public bool Inverted;
        public fixed short Taps[3];
        public fixed float Weights[2];
        public TOut Out;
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
}
