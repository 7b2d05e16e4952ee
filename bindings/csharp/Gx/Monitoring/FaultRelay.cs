using System.Runtime.InteropServices;
#if NET
using System.Runtime.Loader;
#endif

namespace Gx;

/// <summary>Passes a context's fault to its handlers. It lives as long as the context object does.</summary>
internal sealed unsafe class FaultRelay
{
    private static readonly gx_done_callback s_onFault = OnFault;
    private static readonly IntPtr s_callback = Marshal.GetFunctionPointerForDelegate(s_onFault);

    private readonly object _gate = new();
    private readonly GpuContext _context;
    private EventHandler<GpuFaultEventArgs>? _handlers;
    private GpuFaultEventArgs? _fault;
    private bool _isSubscribed;

    // A plug-in's contexts end after its code has gone.
    static FaultRelay()
    {
#if NET
        if (AssemblyLoadContext.GetLoadContext(typeof(FaultRelay).Assembly) is { IsCollectible: true } plugIn)
        {
            plugIn.Unloading += _ => Withdraw();
        }
#else
        AppDomain.CurrentDomain.DomainUnload += (_, _) => Withdraw();
#endif
    }

    public FaultRelay(GpuContext context) => _context = context;

    public void Add(EventHandler<GpuFaultEventArgs>? handler)
    {
        lock (_gate)
        {
            if (!_isSubscribed)
            {
                Subscribe();
            }

            _handlers += handler;
            RaiseIfFaulted();
        }
    }

    public void Remove(EventHandler<GpuFaultEventArgs>? handler)
    {
        lock (_gate)
        {
            _handlers -= handler;
        }
    }

    private static void Withdraw()
    {
        _ = gx_cancel_notifications(s_callback);
        SpinWait.SpinUntil(() => gx_count_notifications(s_callback, out ulong owed) != GX_OK || owed == 0);
    }

    private static void OnFault(void* userData, int status, byte* message)
    {
        NativeThread.Disown();
        var root = GCHandle.FromIntPtr((IntPtr)userData);
        var relay = (FaultRelay?)root.Target;
        root.Free();
        if (relay is not null && status != GX_OK)
        {
            lock (relay._gate)
            {
                relay._fault = new GpuFaultEventArgs(new GxFaultException(Utf8.Read(message), 0));
                relay.RaiseIfFaulted();
            }
        }
    }

    private void Subscribe()
    {
        // A strong handle would keep a forgotten context from its finalizer.
        var root = GCHandle.Alloc(this, GCHandleType.Weak);
        try
        {
            Check(gx_context_notify_fault(_context.Handle, s_callback, (void*)GCHandle.ToIntPtr(root)));
            _isSubscribed = true;
        }
        catch
        {
            root.Free();
            throw;
        }
    }

    // Not on the library's thread, which ends every awaited task too.
    private void RaiseIfFaulted()
    {
        if (_fault is { } fault)
        {
            foreach (Delegate handler in _handlers?.GetInvocationList() ?? [])
            {
                _ = Task.Run(() => ((EventHandler<GpuFaultEventArgs>)handler)(_context, fault));
            }

            _handlers = null;
        }
    }
}
