using System.Threading.Channels;

namespace Gx.Service;

/// <summary>Blurs pictures for any number of requests, a few at a time.</summary>
internal sealed class Blurrer : IDisposable
{
    // A cancelled run's kernel still runs, so this is what bounds the device's queue and memory.
    private const int StreamCount = 8;

    private readonly BlurModule _kernels;
    private readonly GpuStream[] _streams;
    private readonly Channel<GpuStream> _idle = Channel.CreateUnbounded<GpuStream>();
    private long _cancelledRuns;

    public Blurrer(GpuContext gpu)
    {
        _kernels = new BlurModule(gpu);
        _streams = [.. Enumerable.Range(0, StreamCount).Select(_ => gpu.CreateStream())];
        Array.ForEach(_streams, stream => _idle.Writer.TryWrite(stream));
    }

    /// <summary>Those that were cancelled while the device had them.</summary>
    public long CancelledRuns => Interlocked.Read(ref _cancelledRuns);

    /// <summary>Once the task has ended, in whatever way, gx no longer uses either memory.</summary>
    public async Task BlurAsync(
        ReadOnlyMemory<byte> grey, Memory<byte> blurred, int width, int height, int radius, CancellationToken token)
    {
        GpuStream stream = await _idle.Reader.ReadAsync(token);
        try
        {
            Grid grid = Grid.For(width, height).On(stream);
            await _kernels.RunBlurAsync(grid, grey, blurred, width, height, radius, token);
        }
        catch (OperationCanceledException)
        {
            Interlocked.Increment(ref _cancelledRuns);
            throw;
        }
        finally
        {
            _ = ReturnWhenIdleAsync(stream);
        }
    }

    public void Dispose()
    {
        Array.ForEach(_streams, stream => stream.Dispose());
        _kernels.Dispose();
    }

    private async Task ReturnWhenIdleAsync(GpuStream stream)
    {
        try
        {
            await stream;
        }
        finally
        {
            _idle.Writer.TryWrite(stream);
        }
    }
}
