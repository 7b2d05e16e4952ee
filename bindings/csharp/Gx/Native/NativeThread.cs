#if NETSTANDARD
using System.Reflection;
#endif

namespace Gx.Native;

/// <summary>For callbacks, which arrive on the native library's own threads.</summary>
internal static class NativeThread
{
    /// <summary>Keeps Mono from waiting at exit for this thread, which never ends.</summary>
    /// <remarks>
    /// Mono aborts and joins even background threads, but one asleep in native code never notices. Only an
    /// internal flag exempts a thread. Other runtimes have neither the problem nor these fields.
    /// </remarks>
    public static void Disown()
    {
#if NETSTANDARD
        const long Unmanaged = 1;
        const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;
        Thread current = Thread.CurrentThread;
        object? thread = typeof(Thread).GetField("internal_thread", Hidden)?.GetValue(current);
        FieldInfo? flags = thread?.GetType().GetField("flags", Hidden);
        if (current.IsBackground && flags?.GetValue(thread) is IntPtr value)
        {
            flags.SetValue(thread, new IntPtr(value.ToInt64() | Unmanaged));
        }
#endif
    }
}
