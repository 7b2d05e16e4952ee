using System.Buffers;

namespace Gx;

/// <summary>Tasks that the native library ends, so that no thread waits for them.</summary>
internal static unsafe class Completion
{
    public static Task Of(StreamHandle stream, CancellationToken token) =>
        Wait((callback, data) => gx_stream_notify(stream, callback, data), token);

    public static Task Of(EventHandle marker, CancellationToken token) =>
        Wait((callback, data) => gx_event_notify(marker, callback, data), token);

    /// <summary>Keeps <paramref name="memory"/> pinned until the copy that is queued on it is done.</summary>
    public static Task OfCopy<T>(
        GpuStream stream, ReadOnlyMemory<T> memory, Action<IntPtr> queueCopy, CancellationToken token)
    {
        if (stream.IsRecording)
        {
            throw new GxStateException(
                "An awaited copy cannot be recorded, since its memory is not pinned for later replays. " +
                "Copy from or to a HostBuffer on the stream instead.", 0);
        }

        MemoryHandle pin = Pins.Of(memory);
        int Queue(IntPtr callback, void* data)
        {
            try
            {
                queueCopy((IntPtr)pin.Pointer);
                Check(gx_stream_notify(stream.Handle, callback, data));
                return GX_OK;
            }
            catch when (!stream.Handle.IsClosed)
            {
                // The copy may be under way, and the first error is the one to report.
                _ = gx_stream_synchronize(stream.Handle);
                throw;
            }
        }

        return new Completion<bool>(() => true, () => pin.Dispose()) { OutlivesCancelling = true }.Start(Queue, token);
    }

    private static Task<bool> Wait(DoneCallback.Request request, CancellationToken token) =>
        new Completion<bool>(() => true, () => { }).Start(request, token);
}

/// <summary>One such task.</summary>
/// <param name="collect">Gives the result, after a success.</param>
/// <param name="release">Frees what the work needed, whatever the outcome, before the task ends.</param>
internal sealed class Completion<T>(Func<T> collect, Action release) : DoneCallback
{
    // Continuations must not run on the library's thread, which serves every other task too.
    private readonly TaskCompletionSource<T> _source = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private CancellationTokenRegistration _registration;

    /// <summary>For work that uses the host's memory until it ends, even if no one waits for it.</summary>
    public bool OutlivesCancelling { get; init; }

    public Task<T> Start(Request request, CancellationToken token)
    {
        if (token.IsCancellationRequested)
        {
            release();
            return Task.FromCanceled<T>(token);
        }

        try
        {
            Subscribe(request);
        }
        catch
        {
            release();
            throw;
        }

        if (token.CanBeCanceled)
        {
            Watch(token);
        }

        return _source.Task;
    }

    protected override void OnDone(GxException? error)
    {
        try
        {
            T result;
            try
            {
                result = error is null ? collect() : throw error;
            }
            finally
            {
                release();
            }

            _source.TrySetResult(result);
        }
        catch (Exception thrown)
        {
            _source.TrySetException(thrown);
        }

        StopWatching();
    }

    private void Watch(CancellationToken token)
    {
        CancellationTokenRegistration registration = token.Register(() => Cancel(token));
        lock (_source)
        {
            _registration = registration;
        }

        if (_source.Task.IsCompleted)
        {
            StopWatching();
        }
    }

    // A token may live as long as the service, and would keep every task that it was given.
    private void StopWatching()
    {
        CancellationTokenRegistration registration;
        lock (_source)
        {
            (registration, _registration) = (_registration, default);
        }

        registration.Dispose();
    }

    private void Cancel(CancellationToken token)
    {
        if (OutlivesCancelling)
        {
            _source.TrySetCanceled(token);
        }
        else if (TryUnsubscribe())
        {
            release();
            _source.TrySetCanceled(token);
        }
    }
}
