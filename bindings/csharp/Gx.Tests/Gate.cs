namespace Gx.Tests;

/// <summary>Holds a stream up with a kernel, until it is opened or disposed.</summary>
internal sealed class Gate : IDisposable
{
    private readonly HostBuffer<int> _words;

    public Gate(GpuContext gpu, GpuModule module, GpuStream? stream)
    {
        _words = gpu.AllocateHost<int>(2, HostMemoryKind.Mapped);
        _words.Span.Clear();
        module["wait_at"].Launch(new Grid(1, 1).On(stream), _words);
    }

    /// <summary>False if something waited for the kernel, which then gave up.</summary>
    public bool IsHolding => Volatile.Read(ref _words.Span[1]) == 0;

    public void Open() => Volatile.Write(ref _words.Span[0], 1);

    public void Dispose()
    {
        Open();
        _words.Dispose();
    }
}
