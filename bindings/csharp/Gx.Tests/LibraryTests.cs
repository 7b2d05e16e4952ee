using System.Reflection;
using Gx.Native;

namespace Gx.Tests;

public sealed class LibraryTests : DeviceTest
{
    [Fact]
    public void TheWarmUpFindsTheMethodsThatItCompiles() => Assert.InRange(Native.WarmUp.CompileAll(), 200, 300);

    [Fact]
    public void AMissingLibraryIsACatchableErrorWithItsPath() =>
        Refused<GxUnavailableException>(
            () => Loader.Open(TemporaryPath("absent.so")), TemporaryPath("absent.so"), "GX_LIBRARY");

    [Fact]
    public void ALibraryOfTheWrongBitnessIsACatchableErrorWithItsPath()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "The stand-in is an ELF file.");
        string path = TemporaryPath("narrow.so");
        File.WriteAllBytes(path, [0x7F, .. "ELF"u8, 1, 1, 1, .. new byte[1024]]);
        Refused<GxUnavailableException>(() => Loader.Open(path), path, "ELFCLASS32");
    }

    [Fact]
    public void AnotherLibraryIsNotMistakenForGx() =>
        Refused<GxUnavailableException>(
            () => Loader.Open(OperatingSystem.IsWindows() ? "kernel32.dll" : "libm.so.6"), "lacks gx_abi_version");

    [Fact]
    public void AFailedLoadCanBeTriedAgain() => Program.RunAlone(LoadAtTheSecondTry);

    [Fact]
    public void TheBindingAndTheLibraryAreOneRelease() =>
        Assert.Equal(GxLibrary.Version, Assembly.GetAssembly(typeof(GpuContext))!.GetName().Version!.ToString(3));

    [Fact]
    public void DevicesAndTheCompilerAreDescribed()
    {
        const int WarpSizeAttribute = 10;
        Assert.Contains(
            GpuContext.GetDevices(), device => device.Id == Gpu.Device.Id && device.Name == Gpu.Device.Name);
        Assert.Equal((32, 32), (Gpu.Device.WarpSize, Gpu.GetAttribute(WarpSizeAttribute)));
        Assert.Equal(new Dim3(1024, 1024, 64), Gpu.Device.MaxBlock);
        Assert.InRange(Gpu.GetMemoryInfo().FreeBytes, 1, Gpu.Device.TotalBytes);
        Assert.InRange(GxLibrary.GetInstallation().CompilerVersion!.Major, 12, 99);
        Assert.Contains(90, GxLibrary.GetInstallation().Architectures);
        Refused<GxArgumentException>(() => GpuContext.Create("abacus"), "abacus");
    }

    [Fact]
    public void WarningsGoToAHandlerEvenIfItThrows()
    {
        List<string> warnings = [];
        GxLibrary.SetWarningHandler(warning =>
        {
            warnings.Add(warning);
            throw new InvalidOperationException();
        });
        Gpu.Compile("__device__ int lonely;").Dispose();
        GxLibrary.SetWarningHandler(null);
        Assert.Contains("kernel", Assert.Single(warnings));
    }

    [Fact]
    public void SourceCompilesFromItsBytesInAnyEncoding()
    {
        using GpuModule module = Gpu.CompileBytes(System.Text.Encoding.Unicode.GetBytes("__global__ void wide() {}"));
        Assert.Equal("wide", Assert.Single(module.Kernels).Name);
    }

    [Fact]
    public void ScopesNestAndEndOnce()
    {
        var outer = new ProfilerRange("outer");
        ContextScope scope = Gpu.MakeCurrent();
        using (new ProfilerRange("inner"))
        using (Gpu.MakeCurrent())
        {
            Assert.NotEqual(IntPtr.Zero, Gpu.NativeHandle);
        }

        scope.Dispose();
        scope.Dispose();
        outer.Dispose();
        outer.Dispose();
        Assert.NotEqual(Abi.GX_OK, Abi.gx_context_pop(Gpu.Handle));
    }

    private static void LoadAtTheSecondTry()
    {
        string? named = Environment.GetEnvironmentVariable("GX_LIBRARY");
        Environment.SetEnvironmentVariable("GX_LIBRARY", "absent/libgx.so");
        Refused<GxUnavailableException>(() => GpuContext.Create(), "absent/libgx.so");
        Environment.SetEnvironmentVariable("GX_LIBRARY", named);
        Assert.NotEmpty(GpuContext.GetDevices());
    }
}
