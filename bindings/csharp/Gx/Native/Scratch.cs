using System.Buffers;
using System.Runtime.InteropServices;

namespace Gx.Native;

/// <summary>Native memory and pins that last for one call, and go together.</summary>
internal sealed unsafe class Scratch : IDisposable
{
    private const int BlockBytes = 16 << 10;
    private const int Alignment = 16;

    private readonly List<IntPtr> _blocks = [];
    private readonly List<GCHandle> _arrays = [];
    private readonly List<MemoryHandle> _pins = [];
    private readonly List<PinningThread> _holders = [];
    private Type? _refusedType;
    private byte* _next;
    private long _left;

    /// <summary>The memory is not cleared. No two results are equal, even for no items.</summary>
    public T* Allocate<T>(int count)
        where T : unmanaged
    {
        long bytes = (Math.Max(1, (long)count * sizeof(T)) + Alignment - 1) / Alignment * Alignment;
        if (bytes > _left)
        {
            long size = Math.Max(bytes, BlockBytes);
            _next = Own((byte*)Marshal.AllocHGlobal(new IntPtr(size)));
            _left = size;
        }

        var result = (T*)_next;
        _next += bytes;
        _left -= bytes;
        return result;
    }

    public byte* Text(string? text) => Own(Utf8.Copy(text));

    public byte** Texts(IList<string> texts)
    {
        var pointers = (byte**)Allocate<IntPtr>(texts.Count);
        for (int i = 0; i < texts.Count; i++)
        {
            pointers[i] = Text(texts[i]);
        }

        return pointers;
    }

    public void* Pin(Array array)
    {
        // A refusal costs an exception, and neighbours mostly have one type.
        if (array.GetType() != _refusedType && Pins.TryPin(array, out GCHandle pin))
        {
            _arrays.Add(pin);
            return (void*)pin.AddrOfPinnedObject();
        }

        _refusedType = array.GetType();
        if (_holders.LastOrDefault() is not { IsFull: false } holder)
        {
            _holders.Add(holder = new PinningThread());
        }

        holder.Hold(array);
        return (void*)Marshal.UnsafeAddrOfPinnedArrayElement(array, 0);
    }

    public void* Keep(MemoryHandle pin)
    {
        _pins.Add(pin);
        return pin.Pointer;
    }

    public void Dispose()
    {
        _arrays.ForEach(pin => pin.Free());
        _arrays.Clear();
        _holders.ForEach(holder => holder.Unpin());
        _holders.Clear();
        _pins.ForEach(pin => pin.Dispose());
        _pins.Clear();
        _blocks.ForEach(Marshal.FreeHGlobal);
        _blocks.Clear();
    }

    private byte* Own(byte* block)
    {
        _blocks.Add((IntPtr)block);
        return block;
    }
}
