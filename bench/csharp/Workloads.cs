using System.Diagnostics;
using System.Text;

namespace Gx.Bench;

/// <summary>Where a library keeps floats on the host: in an array, or in its own pinned memory.</summary>
internal delegate Span<float> HostFloats();

/// <summary>The work that every library is given, and how its results are checked.</summary>
internal static class Workloads
{
    public const string KernelFile = "bench/kernels.cu";
    public const int Length = 64 << 20;
    public const int AllocationLength = 1 << 20;
    public const int LaunchRounds = 401;
    public const int ThreadedRounds = 101;

    private const int LaunchCount = 500;

    /// <summary>Each launch adds one to a counter.</summary>
    public static Case Launches(string name, Action<int> launchAndWait, Func<float> readCounter)
    {
        float before = 0;
        return new(
            name,
            () => launchAndWait(LaunchCount),
            () => before = readCounter(),
            () => readCounter() == before + LaunchCount,
            LaunchCount);
    }

    /// <summary>Each of eight threads calls a launcher of its own, which adds to a counter of its own.</summary>
    public static Case ThreadedLaunches(string who, Func<(Action<int> LaunchAndWait, Func<float> ReadCounter)> make)
    {
        Case[] each = [.. Enumerable.Range(0, 8).Select(_ => make()).Select(own => Launches(who, own.LaunchAndWait, own.ReadCounter))];
        void Work()
        {
            Thread[] threads = [.. each.Select(own => new Thread(() => own.Work()))];
            Array.ForEach(threads, thread => thread.Start());
            Array.ForEach(threads, thread => thread.Join());
        }

        return new(
            $"threads/{who}",
            Work,
            () => Array.ForEach(each, own => own.Before()),
            () => each.All(own => own.Verify()),
            each.Length * LaunchCount);
    }

    /// <summary>Reports the time that <paramref name="work"/> takes to give saxpy's result for ones and a = 2.</summary>
    public static void FirstResult(string who, Func<float[], float[]> work)
    {
        float[] ones = NewArray(1024, 1);
        long start = Stopwatch.GetTimestamp();
        float[] result = work(ones);
        TimeSpan elapsed = Stopwatch.GetElapsedTime(start);
        if (result[^1] != 3)
        {
            throw new InvalidDataException($"The first result of {who} is wrong.");
        }

        Case.Report($"first result/{who}, new process", elapsed.TotalSeconds);
    }

    public static Case Allocations(string who, int count, Func<long> allocateAndFree)
    {
        long lengths = 0;
        void Work()
        {
            for (int i = 0; i < count; i++)
            {
                lengths += allocateAndFree();
            }
        }

        return new($"allocate/{who}", Work, () => lengths = 0, () => lengths == (long)count * AllocationLength, count);
    }

    /// <summary>An upload, a download, and the two around saxpy with a = 2 and x = y.</summary>
    public static Case[] Copies(string who, HostFloats host, Action upload, Action saxpy, Action download)
    {
        float stamp = 0;
        void Mark() => host()[0] = host()[^1] = ++stamp;
        void Erase() => host()[0] = host()[^1] = 0;
        bool Holds(float value) => host()[0] == value && host()[^1] == value;

        bool HasGoneUp()
        {
            Erase();
            download();
            return Holds(stamp);
        }

        void MarkOnDevice()
        {
            Mark();
            upload();
            Erase();
        }

        const long Bytes = Length * sizeof(float);
        return
        [
            new($"upload {Bytes}/{who}", upload, Mark, HasGoneUp),
            new($"download {Bytes}/{who}", download, MarkOnDevice, () => Holds(stamp)),
            new($"round trip/{who}", upload + saxpy + download, Mark, () => Holds(3 * stamp)),
        ];
    }

    /// <summary>An array whose pages have all been touched.</summary>
    public static float[] NewArray(int length = Length, float value = 0)
    {
        var array = new float[length];
        Array.Fill(array, value);
        return array;
    }

    /// <summary>The kernels as PTX, for those that load them through the driver themselves.</summary>
    public static byte[] CompileToPtx()
    {
        string file = Encoding.Latin1.GetString(GpuProgram.Build(KernelFile).Image.Span);
        int start = file.IndexOf(".version", StringComparison.Ordinal);
        int lastKernel = file.LastIndexOf(".entry", StringComparison.Ordinal);
        int end = file.IndexOf("\n}", lastKernel, StringComparison.Ordinal) + 2;
        IEnumerable<string> lines = file[start..end].Split('\n').Where(line => !line.StartsWith("\t.loc\t", StringComparison.Ordinal));
        return Encoding.Latin1.GetBytes(string.Join('\n', lines) + '\0');
    }
}
