using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Gx.Tests;

/// <summary>The plug-in is a second copy of this assembly.</summary>
public sealed class PlugInTests
{
    private const string Source = """
        struct Point { int x, y; };
        struct Path { Point* points; int count; };
        __global__ void add_up(Path path, const Point* start, int* total) {
            *total = start->x + path.points[path.count - 1].y;
        }
        """;

    [Fact]
    public void OneThatSharesTheHostsGxUnloads() => Program.RunAlone(UnloadSharing);

    [Fact]
    public void OneThatBringsItsOwnGxUnloads() => Program.RunAlone(UnloadWithOwnGx);

    [Fact]
    public void AHandlerThatTheHostSetLaterStays() => Program.RunAlone(KeepTheHostsHandler);

    private static void UnloadSharing() => UnloadAndWarn(bringsGx: false, meanwhile: () => { });

    private static void UnloadWithOwnGx() => UnloadAndWarn(bringsGx: true, meanwhile: () => { });

    private static void KeepTheHostsHandler()
    {
        foreach (bool bringsGx in new[] { false, true })
        {
            int warnings = 0;
            UnloadAndWarn(bringsGx, meanwhile: () => GxLibrary.SetWarningHandler(_ => warnings++));
            Assert.Equal(1, warnings);
        }
    }

    private static void UnloadAndWarn(bool bringsGx, Action meanwhile)
    {
        WeakReference plugIn = UseAndUnload(bringsGx, meanwhile);
        for (int round = 0; round < 100 && plugIn.IsAlive; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        Assert.False(plugIn.IsAlive);
        Assert.Equal(0, GxLibrary.CountHandles());
        using var gpu = GpuContext.Create();
        Warn(gpu);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference UseAndUnload(bool bringsGx, Action meanwhile)
    {
        var context = new AssemblyLoadContext("plug-in", isCollectible: true);
        if (bringsGx)
        {
            context.LoadFromAssemblyPath(typeof(GpuContext).Assembly.Location);
        }

        context.LoadFromAssemblyPath(typeof(PlugInTests).Assembly.Location)
            .GetType(typeof(PlugInTests).FullName!)!
            .GetMethod(nameof(WorkAsPlugIn), BindingFlags.Static | BindingFlags.NonPublic)!
            .Invoke(null, null);
        meanwhile();
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    // It disposes of nothing, and leaves its handler set.
    private static void WorkAsPlugIn()
    {
        int warnings = 0;
        GxLibrary.SetWarningHandler(_ => warnings++);
        var gpu = GpuContext.Create();
        gpu.Faulted += (_, _) => warnings++;
        Warn(gpu);
        int[] total = [0];
        gpu.Compile(Source)["add_up"].Run(
            new Grid(1, 1), new Path([new Point(0, 2)], 1), gpu.Upload([new Point(40, 0)]), total);
        Assert.True(warnings == 1 && total[0] == 42);
    }

    private static void Warn(GpuContext gpu) => gpu.Compile("__device__ int lonely;").Dispose();

    private record struct Point(int X, int Y);

    private sealed record Path(List<Point> Points, int Count);
}
