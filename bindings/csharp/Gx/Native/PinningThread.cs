using System.Buffers;
using Gx.Marshalling;

namespace Gx.Native;

/// <summary>Keeps arrays pinned by staying inside a <c>fixed</c> statement for each, which takes any type.</summary>
internal sealed unsafe class PinningThread : IPinnable
{
    private const int Capacity = 1000;
    private const int StackBytes = 1 << 20;

    private readonly object _gate = new();
    private Array? _offered;
    private bool _isReleased;
    private int _count;

    public PinningThread() => new Thread(HoldNext, StackBytes) { IsBackground = true, Name = "gx pins" }.Start();

    /// <summary>Each array takes a frame of the thread's stack.</summary>
    public bool IsFull => _count == Capacity;

    /// <summary>Once this returns, the array stays where it is until <see cref="Unpin"/>.</summary>
    public void Hold(Array array)
    {
        lock (_gate)
        {
            _offered = array;
            Monitor.Pulse(_gate);
            while (_offered is not null)
            {
                Monitor.Wait(_gate);
            }
        }

        _count++;
    }

    public void Unpin()
    {
        lock (_gate)
        {
            _isReleased = true;
            Monitor.Pulse(_gate);
        }
    }

    MemoryHandle IPinnable.Pin(int elementIndex) => throw new NotSupportedException();

    private void HoldNext()
    {
        lock (_gate)
        {
            while (_offered is null && !_isReleased)
            {
                Monitor.Wait(_gate);
            }

            if (_offered is not null)
            {
                fixed (byte* pinned = &Boxes.FirstByte(_offered))
                {
                    _offered = null;
                    Monitor.Pulse(_gate);
                    HoldNext();
                }
            }
        }
    }
}
