using System.Collections.Concurrent;

namespace Gx;

/// <summary>One device, through which memory, modules and streams are made.</summary>
/// <remarks>
/// Any call works on any thread. Plain calls act in order on <see cref="DefaultStream"/>. What a context
/// made keeps it alive, so things may be disposed in any order.
/// </remarks>
public sealed unsafe partial class GpuContext : IDisposable
{
    private readonly ContextHandle _handle;

    // A span does not keep its memory's owner from the collector, so the context does.
    private readonly ConcurrentDictionary<GpuResource, bool> _hostBuffers = new();
    private volatile bool _isDisposed;

    private GpuContext(ContextHandle handle)
    {
        _handle = handle;
        var info = new gx_device_info { struct_size = (uint)sizeof(gx_device_info) };
        Check(gx_context_get_info(handle, &info));
        Device = new DeviceInfo(info);
        Check(gx_context_get_stream(handle, out StreamHandle stream));
        DefaultStream = new GpuStream(stream, isDefault: true);
#if NET
        GxMetrics.Watch(Device.Id);
#endif
    }

    /// <summary>The device's name and limits.</summary>
    public DeviceInfo Device { get; }

    /// <summary>The stream of plain calls. It is the context's, and disposing it does nothing.</summary>
    public GpuStream DefaultStream { get; }

    /// <summary>The <c>CUcontext</c>, which is the device's primary context.</summary>
    public nint NativeHandle
    {
        get
        {
            void* native;
            Check(gx_context_get_native(Handle, &native));
            return (nint)native;
        }
    }

    // Buffers hold the handle open after Dispose, so it cannot tell for itself.
    internal ContextHandle Handle => _isDisposed ? throw new ObjectDisposedException(nameof(GpuContext)) : _handle;

    /// <summary>Lists the GPUs and then the CPU devices. Having no driver is not an error.</summary>
    public static IReadOnlyList<DeviceInfo> GetDevices()
    {
        Check(gx_device_count(out uint count));
        var devices = new DeviceInfo[count];
        for (uint i = 0; i < count; i++)
        {
            var info = new gx_device_info { struct_size = (uint)sizeof(gx_device_info) };
            Check(gx_device_get_info(i, &info));
            devices[i] = new DeviceInfo(info);
        }

        return devices;
    }

    /// <summary>Opens a device.</summary>
    /// <param name="device">
    /// "cuda:N", "cpu", "cpu:N", "any", or "cpu:new" for a CPU device that no other context shares.
    /// Null means the variable <c>GX_DEVICE</c>, else "cuda:0".
    /// </param>
    /// <exception cref="GxUnavailableException">The library, the driver or the device is missing.</exception>
    public static GpuContext Create(string? device = null)
    {
#if NET
        WarmUp.Start();
#endif
        Check(gx_context_create(device, out ContextHandle handle));
        return new GpuContext(handle);
    }

    /// <summary>Waits for all of the context's streams.</summary>
    /// <exception cref="GxFaultException">A kernel failed.</exception>
    public void Synchronize() => Check(gx_synchronize(Handle));

    /// <summary>Measures the device's memory, and this context's share of it.</summary>
    public MemoryInfo GetMemoryInfo()
    {
        var info = new gx_memory_info { struct_size = (uint)sizeof(gx_memory_info) };
        Check(gx_context_get_memory(Handle, &info));
        return new MemoryInfo(info);
    }

    /// <summary>Reads any <c>CUdevice_attribute</c>.</summary>
    public int GetAttribute(int attribute)
    {
        Check(gx_context_get_attribute(Handle, attribute, out int value));
        return value;
    }

    /// <summary>Reads a limit, in bytes. A device's contexts share its limits.</summary>
    public long GetLimit(DeviceLimit limit)
    {
        Check(gx_context_get_limit(Handle, (uint)limit, out ulong bytes));
        return (long)bytes;
    }

    /// <summary>Sets a limit, which the device may round.</summary>
    /// <remarks>Set the heap and the <c>printf</c> buffer before the first kernel that uses them.</remarks>
    public void SetLimit(DeviceLimit limit, long bytes) =>
        Check(gx_context_set_limit(Handle, (uint)limit, Require.Unsigned(bytes)));

    /// <summary>What the CPU device looks for in kernels. A finding is a <see cref="GxFaultException"/>.</summary>
    /// <remarks>
    /// It starts as <c>GX_CPU_CHECKS</c> says, and holds for the work and memory that follow, in all of the
    /// device's contexts. A GPU has no checks, and ignores what is set.
    /// </remarks>
    public CpuChecks CpuChecks
    {
        get
        {
            Check(gx_context_get_cpu_checks(Handle, out uint checks));
            return (CpuChecks)checks;
        }
        set => Check(gx_context_set_cpu_checks(Handle, (uint)value));
    }

    /// <summary>How long a launch on the CPU device may run before it is a fault. Zero is no limit.</summary>
    /// <remarks>It starts as <c>GX_CPU_TIMEOUT_MS</c> says, and is shared like <see cref="CpuChecks"/>.</remarks>
    public TimeSpan CpuTimeout
    {
        get
        {
            Check(gx_context_get_cpu_timeout(Handle, out uint milliseconds));
            return TimeSpan.FromMilliseconds(milliseconds);
        }
        set
        {
            double milliseconds = value == Timeout.InfiniteTimeSpan ? 0 : Math.Ceiling(value.TotalMilliseconds);
            if (milliseconds is < 0 or > int.MaxValue)
            {
                throw new ArgumentOutOfRangeException(nameof(value), value, "A timeout is from 0 to 24 days.");
            }

            Check(gx_context_set_cpu_timeout(Handle, (uint)milliseconds));
        }
    }

    /// <summary>Turns the checks of addresses, limits and element types on or off.</summary>
    public void SetChecks(bool enabled) => Check(gx_context_set_checks(Handle, enabled ? 1u : 0u));

    /// <summary>Makes the context current on this thread, for another CUDA library.</summary>
    public ContextScope MakeCurrent() => new(Handle);

    /// <summary>Whether kernels here could use the memory of another context's device.</summary>
    public bool CanAccessPeer(GpuContext peer)
    {
        Check(gx_can_access_peer(Handle, Require.NotNull(peer).Handle, out uint can));
        return can != 0;
    }

    /// <summary>Lets kernels here use the memory of another context's device.</summary>
    public void EnablePeerAccess(GpuContext peer) => Check(gx_enable_peer_access(Handle, Require.NotNull(peer).Handle));

    /// <summary>Makes a stream, whose work may overlap that of others.</summary>
    /// <param name="priority">As in CUDA, lower numbers go first.</param>
    public GpuStream CreateStream(int priority = 0)
    {
        Check(gx_stream_create(Handle, priority, out StreamHandle stream));
        return new GpuStream(stream);
    }

    /// <summary>Wraps another library's <c>CUstream</c>, which must outlive the result.</summary>
    public GpuStream BorrowStream(nint nativeHandle)
    {
        Check(gx_stream_borrow(Handle, (void*)nativeHandle, out StreamHandle stream));
        return new GpuStream(stream);
    }

    /// <summary>Makes an event. One with no timing only orders work, and is cheaper.</summary>
    public GpuEvent CreateEvent(bool timing = true)
    {
        Check(gx_event_create(Handle, timing ? 0u : GX_EVENT_NO_TIMING, out EventHandle handle));
        return new GpuEvent(handle);
    }

    /// <summary>Lets go of the device. It closes once all that the context made is disposed too.</summary>
    public void Dispose()
    {
        _isDisposed = true;
        DefaultStream.Handle.Dispose();
        _handle.Dispose();
    }

    internal void KeepAlive(GpuResource hostBuffer) => _hostBuffers[hostBuffer] = true;

    internal void Forget(GpuResource hostBuffer) => _hostBuffers.TryRemove(hostBuffer, out _);
}
