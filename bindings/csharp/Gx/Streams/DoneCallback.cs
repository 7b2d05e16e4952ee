using System.Runtime.InteropServices;

namespace Gx;

/// <summary>The receiver of one call from the native library, which keeps it alive until then.</summary>
internal abstract unsafe class DoneCallback
{
    private static readonly gx_done_callback s_onDone = OnDone;
    private static readonly IntPtr s_callback = Marshal.GetFunctionPointerForDelegate(s_onDone);

    private readonly object _gate = new();
    private GCHandle _root;

#if NETSTANDARD
    // An unloaded domain can take no calls, and its pins go while copies may still be using them.
    static DoneCallback() => AppDomain.CurrentDomain.DomainUnload += (_, _) =>
        SpinWait.SpinUntil(() => gx_count_notifications(s_callback, out ulong owed) != GX_OK || owed == 0);

#endif
    /// <summary>Calls a function of the library that takes a <c>gx_done_callback</c>.</summary>
    public delegate int Request(IntPtr callback, void* userData);

    /// <summary>Runs on the library's thread, and must not throw.</summary>
    protected abstract void OnDone(GxException? error);

    protected void Subscribe(Request request)
    {
        _root = GCHandle.Alloc(this);
        try
        {
            Check(request(s_callback, (void*)GCHandle.ToIntPtr(_root)));
        }
        catch
        {
            _root.Free();
            throw;
        }
    }

    /// <summary>Returns false if the call has come, or is about to.</summary>
    protected bool TryUnsubscribe()
    {
        // Once the root is freed, its value may be another receiver's.
        lock (_gate)
        {
            if (!_root.IsAllocated ||
                gx_cancel_notification(s_callback, (void*)GCHandle.ToIntPtr(_root), out uint wasInTime) != GX_OK ||
                wasInTime == 0)
            {
                return false;
            }

            _root.Free();
            return true;
        }
    }

    private static void OnDone(void* userData, int status, byte* message)
    {
        NativeThread.Disown();
        var receiver = (DoneCallback)GCHandle.FromIntPtr((IntPtr)userData).Target!;
        lock (receiver._gate)
        {
            receiver._root.Free();
        }

        receiver.OnDone(status == GX_OK ? null : From(status, Utf8.Read(message), 0));
    }
}
