using System.Runtime.InteropServices;
#if NET
using System.Runtime.Loader;
#endif

namespace Gx.Native;

/// <summary>Passes the native library's warnings to a handler, until its plug-in is unloaded.</summary>
internal static unsafe class WarningRelay
{
    private static readonly gx_log_callback s_onWarning = OnWarning;
    private static readonly IntPtr s_callback = Marshal.GetFunctionPointerForDelegate(s_onWarning);
    private static volatile Action<string>? s_handler;

    public static void SendTo(Action<string>? handler)
    {
        s_handler = handler;
        WatchForUnloading(handler);

        // No lock, since the library waits for a handler that is running, which may itself come here.
        do
        {
            handler = s_handler;
            Check(gx_set_log_callback(handler is null ? default : s_callback, null));
        }
        while (!ReferenceEquals(handler, s_handler));
    }

    private static void OnWarning(void* unused, byte* message)
    {
        NativeThread.Disown();
        try
        {
            s_handler?.Invoke(Utf8.Read(message));
        }
        catch (Exception error)
        {
            // Unwinding into native code would end the process.
            System.Diagnostics.Trace.TraceError($"gx's warning handler threw: {error}");
        }
    }

    // Another copy of this assembly may have set its own callback since, which must stay.
    private static void Withdraw()
    {
        s_handler = null;
        _ = gx_remove_log_callback(s_callback);
    }

#if NET
    private static void WatchForUnloading(Action<string>? handler)
    {
        foreach (AssemblyLoadContext context in PlugInsOf(handler))
        {
            context.Unloading -= OnUnloading;
            context.Unloading += OnUnloading;
        }
    }

    private static void OnUnloading(AssemblyLoadContext context)
    {
        if (PlugInsOf(s_handler).Contains(context))
        {
            Withdraw();
        }
    }

    /// <summary>The collectible contexts that a call of the handler needs, perhaps this assembly's own.</summary>
    private static IEnumerable<AssemblyLoadContext> PlugInsOf(Delegate? handler) =>
        (handler?.GetInvocationList() ?? [])
            .SelectMany(each => new[] { typeof(WarningRelay), each.Target?.GetType() ?? each.Method.DeclaringType })
            .OfType<Type>()
            .SelectMany(WithArguments)
            .Select(type => AssemblyLoadContext.GetLoadContext(type.Assembly))
            .OfType<AssemblyLoadContext>()
            .Where(context => context.IsCollectible);

    private static IEnumerable<Type> WithArguments(Type type) =>
        type.GenericTypeArguments.SelectMany(WithArguments).Prepend(type);
#else
    private static void WatchForUnloading(Action<string>? handler)
    {
        AppDomain.CurrentDomain.DomainUnload -= OnUnloading;
        if (handler is not null)
        {
            AppDomain.CurrentDomain.DomainUnload += OnUnloading;
        }
    }

    private static void OnUnloading(object? sender, EventArgs arguments) => Withdraw();
#endif
}
