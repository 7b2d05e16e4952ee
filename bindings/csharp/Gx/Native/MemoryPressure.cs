namespace Gx.Native;

/// <summary>Tells the collector of device memory, so that it finds abandoned buffers before a card is full.</summary>
/// <remarks>
/// Each rise may start a full collection. So it reports the recent peak of the total, in steps: a loop that
/// disposes what it allocates keeps that level, and causes none.
/// </remarks>
internal static class MemoryPressure
{
    private const long Step = 16 << 20;
    private const uint PeakMilliseconds = 1000;

    private static readonly object s_lock = new();
    private static long s_live;
    private static long s_reported;

    // Threads may race on these two, which only delays a report.
    private static long s_peak;
    private static int s_peakSince;

    public static void Add(long bytes)
    {
        long live = Interlocked.Add(ref s_live, bytes);
        long peak = s_peak = Math.Max(s_peak, live);
        if ((uint)(Environment.TickCount - s_peakSince) > PeakMilliseconds)
        {
            s_peakSince = Environment.TickCount;
            s_peak = live;
            Report(peak);
        }
        else if (live > s_reported)
        {
            Report(live);
        }
    }

    public static void Remove(long bytes, bool wasAbandoned)
    {
        long live = Interlocked.Add(ref s_live, -bytes);
        if (wasAbandoned)
        {
            Report(s_peak = live);
        }
    }

    private static void Report(long total)
    {
        if (Math.Abs(total - s_reported) < Step)
        {
            return;
        }

        long change;
        lock (s_lock)
        {
            change = total - s_reported;
            s_reported = total;
        }

        if (change > 0)
        {
            GC.AddMemoryPressure(change);
        }
        else if (change < 0)
        {
            GC.RemoveMemoryPressure(-change);
        }
    }
}
