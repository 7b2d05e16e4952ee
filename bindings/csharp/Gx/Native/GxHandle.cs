using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Gx.Native;

/// <summary>Owns a native resource. Disposing releases it, and finalizing only queues that.</summary>
internal abstract unsafe class GxHandle() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    // It is the thread that matters: finalizing a buffer may drop the last reference to its context.
    [ThreadStatic]
    private static bool t_isFinalizerThread;

    public override bool IsInvalid => handle == IntPtr.Zero;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static IntPtr ValueOf(GxHandle? owner)
    {
        if (owner is null)
        {
            return IntPtr.Zero;
        }

        owner.ThrowIfClosed();
        return owner.handle;
    }

    public void Adopt(IntPtr value) => SetHandle(value);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void ThrowIfClosed()
    {
        if (IsClosed)
        {
            ThrowDisposed();
        }
    }

    protected abstract int Release();

    protected virtual int ReleaseLater() => Loader.Exports.gx_release_later((void*)handle);

    protected override bool ReleaseHandle() => (t_isFinalizerThread ? ReleaseLater() : Release()) == Abi.GX_OK;

    protected override void Dispose(bool disposing)
    {
        t_isFinalizerThread |= !disposing;
        base.Dispose(disposing);
    }

    private void ThrowDisposed()
    {
        string name = GetType().Name;
        int suffix = name.IndexOf("Handle", StringComparison.Ordinal);
        throw new ObjectDisposedException(suffix > 0 ? name.Remove(suffix) : name);
    }
}
