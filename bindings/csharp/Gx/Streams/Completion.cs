using System.Buffers;
using System.Runtime.InteropServices;

namespace Gx;

/// <summary>A task that the native library ends, so that no thread waits for it.</summary>
internal sealed unsafe class Completion
{
    private static readonly gx_done_callback s_onDone = OnDone;
    private static readonly IntPtr s_callback = Marshal.GetFunctionPointerForDelegate(s_onDone);

    // Continuations must not run on the library's thread, which serves every other task too.
    private readonly TaskCompletionSource<bool> _source = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private MemoryHandle _pin;

#if NETSTANDARD
    // An unloaded domain can take no calls, and its pins go while copies may still be using them.
    static Completion() => AppDomain.CurrentDomain.DomainUnload += (_, _) =>
        SpinWait.SpinUntil(() => gx_count_notifications(s_callback, out ulong owed) != GX_OK || owed == 0);

#endif
    private delegate int Notify<in THandle>(THandle handle, IntPtr callback, void* userData);

    public static Task Of(StreamHandle stream) => new Completion().Start(stream, gx_stream_notify);

    public static Task Of(EventHandle marker) => new Completion().Start(marker, gx_event_notify);

    /// <summary>Keeps <paramref name="memory"/> pinned until the copy that is queued on it is done.</summary>
    public static Task OfCopy<T>(GpuStream stream, ReadOnlyMemory<T> memory, Action<IntPtr> queueCopy)
    {
        if (stream.IsRecording)
        {
            throw new GxStateException(
                "An awaited copy cannot be recorded, since its memory is not pinned for later replays. " +
                "Copy from or to a HostBuffer on the stream instead.", 0);
        }

        var completion = new Completion { _pin = Pins.Of(memory) };
        try
        {
            queueCopy((IntPtr)completion._pin.Pointer);
            return completion.Start(stream.Handle, gx_stream_notify);
        }
        catch
        {
            // The copy may be under way, and the first error is the one to report.
            if (!stream.Handle.IsClosed)
            {
                _ = gx_stream_synchronize(stream.Handle);
            }

            completion._pin.Dispose();
            throw;
        }
    }

    private static void OnDone(void* userData, int status, byte* message)
    {
        NativeThread.Disown();
        var root = GCHandle.FromIntPtr((IntPtr)userData);
        var completion = (Completion)root.Target!;
        root.Free();
        try
        {
            completion._pin.Dispose();
            if (status != GX_OK)
            {
                throw From(status, Utf8.Read(message), 0);
            }

            completion._source.SetResult(true);
        }
        catch (Exception error)
        {
            completion._source.SetException(error);
        }
    }

    private Task<bool> Start<THandle>(THandle handle, Notify<THandle> notify)
    {
        var root = GCHandle.Alloc(this);
        try
        {
            Check(notify(handle, s_callback, (void*)GCHandle.ToIntPtr(root)));
            return _source.Task;
        }
        catch
        {
            root.Free();
            throw;
        }
    }
}
