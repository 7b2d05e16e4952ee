using System.Diagnostics;
using System.Text.Json;

namespace Gx.Bench;

/// <summary>Something to time, named "work/who".</summary>
internal sealed record Case(string Name, Action Work, Action Before, Func<bool> Verify, int Operations = 1)
{
    /// <summary>Times the cases in turn, so that drift in the machine favours none.</summary>
    public static void Measure(int rounds, params Case[] cases)
    {
        foreach (Case timed in cases)
        {
            timed.WarmUp();
        }

        for (int round = 0; round < rounds; round++)
        {
            foreach (Case timed in cases)
            {
                timed.TimeOnce();
            }
        }
    }

    public static void Report(string name, double seconds, double managedBytes = 0) =>
        Console.WriteLine(JsonSerializer.Serialize(new { name, seconds, managedBytes }));

    /// <summary>Runs for long enough that the runtime has compiled its final code.</summary>
    private void WarmUp()
    {
        var clock = Stopwatch.StartNew();
        do
        {
            Before();
            Work();
        }
        while (clock.ElapsedMilliseconds < 250);
    }

    private void TimeOnce()
    {
        Before();
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        long start = Stopwatch.GetTimestamp();
        Work();
        TimeSpan elapsed = Stopwatch.GetElapsedTime(start);
        allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        if (!Verify())
        {
            throw new InvalidDataException($"The result of {Name} is wrong.");
        }

        Report(Name, elapsed.TotalSeconds / Operations, (double)allocated / Operations);
    }
}
