#if NET
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Gx;

/// <summary>Shows <see cref="GpuCounters"/> through <c>System.Diagnostics.Metrics</c>.</summary>
public static class GxMetrics
{
    /// <summary>The name to give to a listener, such as OpenTelemetry's <c>AddMeter</c>.</summary>
    public const string MeterName = "Gx";

    private static readonly object s_gate = new();
    private static volatile string[] s_devices = [];

    /// <summary>The ids of the devices that have been opened.</summary>
    internal static string[] Devices => s_devices;

    /// <summary>Creates the meter now, for a tool that attaches from outside, such as dotnet-counters.</summary>
    /// <remarks>A program that has any meter or listener of its own, as ASP.NET has, need not call this.</remarks>
    public static void Publish()
    {
        AppDomain.CurrentDomain.AssemblyLoad -= OnAssemblyLoad;
        Instruments.Create();
    }

    internal static void Watch(string device)
    {
        bool isFirst;
        lock (s_gate)
        {
            isFirst = s_devices.Length == 0;
            if (Array.IndexOf(s_devices, device) < 0)
            {
                s_devices = [.. s_devices, device];
            }
        }

        if (isFirst)
        {
            PublishOnceAnyoneCanListen();
        }
    }

    // A process's first meter takes longer to make than gx's first result, and a listener needs its assembly.
    private static void PublishOnceAnyoneCanListen()
    {
        // Native AOT loads no assemblies, and the event would keep a plug-in from being unloaded.
        if (!RuntimeFeature.IsDynamicCodeSupported || typeof(GxMetrics).Assembly.IsCollectible)
        {
            Publish();
            return;
        }

        AppDomain.CurrentDomain.AssemblyLoad += OnAssemblyLoad;
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
        {
            PublishIfItHasMeters(assembly);
        }
    }

    private static void OnAssemblyLoad(object? sender, AssemblyLoadEventArgs load) =>
        PublishIfItHasMeters(load.LoadedAssembly);

    private static void PublishIfItHasMeters(Assembly assembly)
    {
        if (assembly.FullName?.StartsWith("System.Diagnostics.DiagnosticSource,", StringComparison.Ordinal) == true)
        {
            Publish();
        }
    }
}
#endif
