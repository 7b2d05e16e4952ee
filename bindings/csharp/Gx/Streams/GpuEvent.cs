using System.Runtime.CompilerServices;

namespace Gx;

/// <summary>A point in a stream, to wait for, await or time.</summary>
public sealed class GpuEvent : IDisposable
{
    internal GpuEvent(EventHandle handle) => Handle = handle;

    /// <summary>Whether the stream has reached the last recording.</summary>
    public bool IsDone
    {
        get
        {
            Check(gx_event_is_done(Handle, out uint done));
            return done != 0;
        }
    }

    internal EventHandle Handle { get; }

    /// <summary>Marks the end of the work queued so far on a stream, by default the context's.</summary>
    public void Record(GpuStream? stream = null) => Check(gx_event_record(Handle, stream?.Handle));

    /// <summary>Blocks until the stream reaches the last recording.</summary>
    public void Synchronize() => Check(gx_event_synchronize(Handle));

    /// <summary>A task that ends when the stream reaches the last recording. No thread waits.</summary>
    public Task SynchronizeAsync() => SynchronizeAsync(CancellationToken.None);

    /// <summary>The same, with a token that ends the wait. The work goes on.</summary>
    public Task SynchronizeAsync(CancellationToken cancellationToken) => Completion.Of(Handle, cancellationToken);

    /// <summary>Lets <c>await</c> take the event itself.</summary>
    public TaskAwaiter GetAwaiter() => SynchronizeAsync().GetAwaiter();

    /// <summary>Waits for both events, and gives the device's time between them.</summary>
    public TimeSpan ElapsedSince(GpuEvent start)
    {
        Check(gx_event_elapsed(Require.NotNull(start).Handle, Handle, out double milliseconds));

        // FromMilliseconds rounds to whole milliseconds on .NET Framework.
        return TimeSpan.FromTicks((long)Math.Round(milliseconds * TimeSpan.TicksPerMillisecond));
    }

    /// <summary>Releases the event.</summary>
    public void Dispose() => Handle.Dispose();
}
