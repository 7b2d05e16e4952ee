namespace Gx;

public sealed unsafe partial class GpuContext
{
    private FaultRelay? _faultRelay;

    /// <summary>Is raised once, on the thread pool, when any call on the device has met a fault.</summary>
    /// <remarks>
    /// gx does not poll, so a fault in work that no one waits for shows at the next call, or when
    /// <see cref="Fault"/> is read. A handler that is added after that is called too.
    /// </remarks>
    public event EventHandler<GpuFaultEventArgs>? Faulted
    {
        add => LazyInitializer.EnsureInitialized(ref _faultRelay, () => new FaultRelay(this))!.Add(value);
        remove => _faultRelay?.Remove(value);
    }

    /// <summary>The fault that has ended the device's use, or null. It asks the driver, but does not wait.</summary>
    public GxFaultException? Fault
    {
        get
        {
            int status = gx_context_check_fault(Handle);
            if (status == GX_ERROR_FAULT)
            {
                return new GxFaultException(Utf8.Read(gx_last_error()), gx_last_driver_error());
            }

            Check(status);
            return null;
        }
    }

    /// <summary>Whether there is a <see cref="Fault"/>.</summary>
    public bool IsFaulted => Fault is not null;
}
