namespace Gx;

/// <summary>What concerns the whole process: versions, warnings and settings.</summary>
public static unsafe class GxLibrary
{
    /// <summary>The native library's release, such as "0.1.0".</summary>
    public static string Version => Utf8.Read(gx_version());

    /// <summary>Looks for the driver and NVRTC. Finding neither is not an error.</summary>
    public static Installation GetInstallation()
    {
        var found = new gx_installation { struct_size = (uint)sizeof(gx_installation) };
        Check(gx_get_installation(&found));
        return new Installation(found);
    }

    /// <summary>Sends warnings to a handler. With null, each goes once to standard error.</summary>
    /// <param name="handler">
    /// Runs on any thread, and may call gx. Exceptions that it throws are dropped. A plug-in's handler is
    /// removed when the plug-in is unloaded.
    /// </param>
    public static void SetWarningHandler(Action<string>? handler) => WarningRelay.SendTo(handler);

    /// <summary>Sets the most threads that a large copy uses. 0 restores the default.</summary>
    public static void SetCopyThreads(int count) => Check(gx_set_copy_threads(Require.Unsigned(count)));

    /// <summary>Reads the memory in use, the bytes copied, the launches and the cache hits.</summary>
    /// <param name="device">The <see cref="DeviceInfo.Id"/> of a device that has been opened, or null for all.</param>
    public static GpuCounters GetCounters(string? device = null)
    {
        var counters = new gx_counters { struct_size = (uint)sizeof(gx_counters) };
        Check(gx_get_counters(device, &counters));
        return new GpuCounters(counters);
    }

    /// <summary>Counts the native handles that are not yet released, to find leaks.</summary>
    public static long CountHandles()
    {
        Check(gx_count_handles(out ulong count));
        return (long)count;
    }
}
