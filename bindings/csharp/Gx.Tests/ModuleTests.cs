using System.Text;

namespace Gx.Tests;

public sealed class ModuleTests : DeviceTest
{
    private const string StoreValue = """
        #include "value.h"
        __global__ void store(int* out) { *out = VALUE; }
        """;

    private const string PtxHead = ".version 8.0\n.target sm_75\n.address_size 64\n";

    [Fact]
    public void OptionsReachTheCompiler()
    {
        var options = new CompileOptions
        {
            Defines = { "ONES=3" },
            Options = { "-DTENS=20" },
            Headers = { ["value.h"] = "#include <hundreds.h>\n#define VALUE (ONES + TENS + HUNDREDS)" },
            IncludeFolders = { Path.GetDirectoryName(WriteFile("hundreds.h", "#define HUNDREDS 100"))! },
            UseCache = false,
        };
        using var module = Gpu.Compile(StoreValue, options);
        Assert.Equal(123, Stored(module["store"]));
        Assert.False(module.IsFromCache);
    }

    [Fact]
    public void TemplatesAreInstantiatedByName()
    {
        using var module = Gpu.Compile(
            "template <int N> __global__ void store(int* out) { *out = N; }",
            new CompileOptions { Instantiations = { "store<4>", "store<5>" } });
        Assert.Equal(5, Stored(module["store<5>"]));
    }

    [Fact]
    public void AnEditedHeaderIsNotServedFromTheCache()
    {
        string path = WriteFile("store.cu", StoreValue);
        WriteFile("value.h", "#define VALUE 1");
        using GpuModule first = Gpu.CompileFile(path), again = Gpu.CompileFile(path);
        WriteFile("value.h", "#define VALUE 2");
        using GpuModule edited = Gpu.CompileFile(path);
        Assert.Equal(GxLibrary.GetInstallation().CacheFolder != "", again.IsFromCache);
        Assert.Equal((1, 1, 2), (Stored(first["store"]), Stored(again["store"]), Stored(edited["store"])));
    }

    [Fact]
    public void ErrorsHaveTheirOwnTypesAndTheLog()
    {
        Refused<GxCompileException>(
            () => Gpu.Compile("\nint broken = ;", new CompileOptions { Name = "é.cu" }), "é.cu(2)");
        Refused<GxIOException>(() => Gpu.CompileFile(TemporaryPath("absent.cu")), "absent.cu");
        Refused<GxNotFoundException>(() => _ = Module["saxpi"], "saxpi", "saxpy(int n");
        Refused<ArgumentException>(() => _ = Module["saxpy\0x"], "NUL");
        Refused<GxCompileException>(
            () => Gpu.Load(Encoding.UTF8.GetBytes(PtxHead + ".visible .entry k() {\nfrobnicate;\n}")),
            "5", "frobnicate");
        Assert.Throws<ArgumentNullException>("source", () => Gpu.Compile(null!));
    }

    [Fact]
    public void WarningsAreInTheLog()
    {
        using var module = Gpu.Compile("__global__ void k() { int forgotten; }");
        Assert.Contains("forgotten", module.Log);
    }

    [Fact]
    public void SignaturesDescribeParametersAndLayouts()
    {
        Assert.Equal("saxpy(int n, float a, const float* x, float* y)", Module["saxpy"].ToString());
        KernelSignature signature = Module.Kernels.Single(kernel => kernel.Name == "sum_nodes");
        Assert.Equal(SignatureLevel.Full, signature.Level);
        Assert.Equal(["node", "sum"], signature.Parameters.Select(parameter => parameter.Name));

        TypeLayout pointer = signature.Parameters[0].Type;
        TypeLayout node = pointer.Element!;
        Assert.Equal((TypeLayoutKind.Pointer, true), (pointer.Kind, pointer.IsElementConst));
        Assert.Equal(("Node", 16, 8), (node.Name, node.Size, node.Alignment));
        Assert.Equal((8, NumberType.Signed32), (node.Fields[1].Offset, node.Fields[1].Type.Number));
        Assert.Same(node, node.Fields[0].Type.Element);
    }

    [Fact]
    public void PtxTellsLess()
    {
        using var module = Gpu.Load(Encoding.UTF8.GetBytes(PtxHead + ".visible .entry k(.param .f32 a) { ret; }"));
        Assert.Equal(SignatureLevel.Kinds, module["k"].Signature.Level);
        Assert.Equal(NumberType.Float32, module["k"].Signature.Parameters[0].Type.Number);
    }

    [Fact]
    public void AKernelKnowsItsLimits()
    {
        Kernel kernel = Module["saxpy"];
        Assert.InRange(kernel.SuggestBlockSize(), Gpu.Device.WarpSize, kernel.MaxThreadsPerBlock);
        Assert.InRange(kernel.GetOccupancy(128), 1, 64);
        Assert.Equal(0, kernel.StaticSharedBytes);
    }

    [Fact]
    public void SymbolsAreWrittenAndReadWithTheirSizeChecked()
    {
        float[] result = [0];
        Module.WriteSymbol("calls", 41);
        Module.WriteSymbol("coefficients", new float[] { 1, 2, 0 });
        using (var coefficients = Module.GetSymbol<float>("coefficients"))
        {
            coefficients.Slice(2).CopyFrom([3]);
        }

        Module["evaluate"].Run(OneThread, 10f, result);
        Assert.Equal((321, 42), (result[0], Module.ReadSymbol<int>("calls")));
        Assert.Contains("12", Assert.ThrowsAny<GxException>(() => Module.WriteSymbol("coefficients", 1f)).Message);
        Refused<GxMismatchException>(() => Module.GetSymbol<double>("coefficients"), "12");
    }

    [Fact]
    public void SourcesAndImagesAreLinked()
    {
        var caller = LinkInput.FromSource(
            "__device__ int f(); __device__ int g(); __global__ void store(int* out) { *out = f() + g(); }");
        var file = LinkInput.FromFile(WriteFile("f.cu", "__device__ int f() { return 40; }"));
        var program = GpuProgram.Build(
            WriteFile("g.cu", "__device__ int g() { return 2; }"), options: new() { Relocatable = true });
        using var module = Gpu.Link([caller, file, LinkInput.FromImage(program.Image)]);
        Assert.Equal(42, Stored(module["store"]));
        Refused<GxCompileException>(() => Gpu.Link([caller, file]), "_Z1gv");
    }

    [Fact]
    public void APrecompiledProgramKeepsItsSignatures()
    {
        WriteFile("value.h", "#define VALUE 6");
        string path = TemporaryPath("store.gxm");
        File.WriteAllBytes(path, GpuProgram.Build(WriteFile("store.cu", StoreValue), [90]).Image.ToArray());
        Assert.Equal("store(int* out)", GpuProgram.Open(path).Kernels.Single().ToString());
        using var module = Gpu.LoadFile(path);
        Assert.Equal(6, Stored(module["store"]));
    }

    private static int Stored(Kernel kernel)
    {
        int[] result = [0];
        kernel.Run(OneThread, result);
        return result[0];
    }
}
