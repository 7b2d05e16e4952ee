using System.Diagnostics;

namespace Gx.Volume;

internal static class Program
{
    // Devices round their texture filters and fast exponentials differently.
    private const double MeanTolerance = 0.5;
    private const int OutlierLevels = 16;
    private const double OutlierPercentTolerance = 0.1;

    private const int OrbitalSide = 192;
    private const int Failed = 1;
    private const int Skipped = 77;

    public static string Tolerance =>
        $"within {MeanTolerance} of 255 levels on average, with at most {OutlierPercentTolerance}% " +
        $"of channels off by more than {OutlierLevels}";

    private static int Main(string[] arguments) => Settings.Parse(arguments, settings =>
    {
        try
        {
            return Run(settings) ? 0 : Failed;
        }
        catch (Exception error) when (error is PlatformNotSupportedException or GxUnsupportedException)
        {
            Console.Error.WriteLine(error.Message);
            return Skipped;
        }
        catch (Exception error)
            when (error is GxException or IOException or InvalidDataException or UnauthorizedAccessException)
        {
            Console.Error.WriteLine(error.Message);
            return Failed;
        }
    });

    private static bool Run(Settings settings)
    {
        using var gpu = GpuContext.Create();
        if (settings.OpenGL && !gpu.Device.IsGpu)
        {
            throw new PlatformNotSupportedException($"--opengl needs an NVIDIA GPU, and the device is {gpu.Device}.");
        }

        // It is read first, as it may be the very file that is about to be written.
        Picture? reference = settings.Reference is null ? null : Picture.Load(settings.Reference);
        Voxels voxels = settings.Input is null
            ? Voxels.Orbital(OrbitalSide)
            : Voxels.Read(settings.Input, settings.Dimensions);
        using var renderer = new Renderer(gpu, voxels);
        renderer.LookFrom(settings.Azimuth, settings.Elevation);

        var clock = Stopwatch.StartNew();
        Picture picture = RenderToMemory(gpu, renderer, settings.Size.X, settings.Size.Y);
        Console.WriteLine(
            $"Rendered {picture.Width} × {picture.Height} pixels on {gpu.Device} in {clock.ElapsedMilliseconds} ms.");
        picture.Save(settings.Output);
        Console.WriteLine($"Wrote {settings.Output.FullName}");

        return (reference is null || Matches(picture, reference))
            && (!settings.OpenGL || MatchesInOpenGL(gpu, renderer, picture));
    }

    private static Picture RenderToMemory(GpuContext gpu, Renderer renderer, int width, int height)
    {
        using DeviceBuffer<UChar4> pixels = gpu.Allocate<UChar4>(width * height);
        renderer.Render(pixels, width, height);
        return new Picture(pixels.ToArray(), width, height);
    }

    private static bool Matches(Picture picture, Picture reference)
    {
        int[] differences = picture.DifferencesFrom(reference);
        double mean = differences.Average();
        double outlierPercent = 100.0 * differences.Count(levels => levels > OutlierLevels) / differences.Length;
        bool matches = mean <= MeanTolerance && outlierPercent <= OutlierPercentTolerance;
        Console.WriteLine(
            $"It differs from the reference by {mean:F3} levels on average and {differences.Max()} at most, " +
            $"which is {(matches ? "" : "not ")}{Tolerance}.");
        return matches;
    }

    private static bool MatchesInOpenGL(GpuContext gpu, Renderer renderer, Picture picture)
    {
        using var gl = new HeadlessGL(gpu.Device);
        uint pixelBuffer = HeadlessGL.CreatePixelBuffer(picture.Pixels.Length);

        using GLBuffer shared = gpu.RegisterGLBuffer(pixelBuffer, GLAccess.WriteDiscard);
        using (DeviceBuffer<UChar4> pixels = shared.Map<UChar4>())
        {
            renderer.Render(pixels, picture.Width, picture.Height);
        }

        bool same = HeadlessGL.ReadPixelBuffer(pixelBuffer, picture.Pixels.Length).SequenceEqual(picture.Pixels);
        Console.WriteLine($"OpenGL's pixel buffer holds {(same ? "the same" : "a different")} picture.");
        return same;
    }
}
