using System.Runtime.InteropServices;
using Gx.Volume;

namespace Gx.Tests;

/// <summary>The examples check their own results. These tests run from the repository's root.</summary>
public sealed class ExampleTests : DeviceTest
{
    private const int Skipped = 77;

    [Theory]
    [InlineData("saxpy 100003")]
    [InlineData("camera")]
    [InlineData("nested")]
    [InlineData("overlap")]
    [InlineData("child")]
    [InlineData("program")]
    public void AnExampleGetsItsResult(string command) =>
        ExpectSuccess(Program.Run("Gx.Examples", command.Split(' ')), Gpu.Device.Id);

    [Fact]
    public void TheCameraFilterTakesOutTheStripes()
    {
        RequireMathLibraries();
        ExpectSuccess(Program.Run("Gx.Examples", "filter"), "grey 12 of 16");
    }

    [Fact]
    public void TheVolumeLooksAsInTheDocs() =>
        ExpectSuccess(Render("--compare", "docs/images/volume.png"), "which is within");

    [Fact]
    public void TheVolumeIsTheSameThroughOpenGL()
    {
        Assert.SkipWhen(Gpu.Device.IsGpu && !IsRealGpu, "Sharing with OpenGL needs a GPU.");
        ExpectSuccess(Render("--opengl"), "the same picture");
    }

    [Fact]
    public void RawVolumesOfEitherDepthLookAlikeAndAnotherViewDoesNot()
    {
        byte[] ramp = [.. Enumerable.Range(0, 4 * 8 * 8).Select(i => (byte)i)];
        File.WriteAllBytes(TemporaryPath("8.raw"), ramp);
        ushort[] wideRamp = [.. ramp.Select(value => (ushort)(value * 16))];
        File.WriteAllBytes(TemporaryPath("16.raw"), MemoryMarshal.AsBytes<ushort>(wideRamp).ToArray());
        string[] common = ["--dimensions", "4x8x8", "--size", "40x30"];
        ExpectSuccess(Render([.. common, "--input", TemporaryPath("8.raw")]), "40 × 30");

        string[] compare = [.. common, "--input", TemporaryPath("16.raw"), "--compare", TemporaryPath("out.png")];
        ExpectSuccess(Render(compare), "which is within");
        (int exitCode, string output) = Render([.. compare, "--elevation", "-60"]);
        Assert.Equal(1, exitCode);
        Assert.Contains("which is not within", output);
    }

    [Fact]
    public void BadFilesAreNamed()
    {
        var file = new FileInfo(WriteFile("short.raw", "abc"));
        Refused<InvalidDataException>(() => Voxels.Read(file, (2, 2, 2)), "short.raw has 3 bytes", "--dimensions");
        Refused<InvalidDataException>(() => Picture.Load(file), "short.raw");
    }

    private static void ExpectSuccess((int ExitCode, string Output) run, string words)
    {
        Assert.SkipWhen(run.ExitCode == Skipped, run.Output);
        Assert.True(run.ExitCode == 0, run.Output);
        Assert.Contains(words, run.Output);
    }

    private (int ExitCode, string Output) Render(params string[] arguments) =>
        Program.Run("Gx.Volume", ["--output", TemporaryPath("out.png"), .. arguments]);
}
