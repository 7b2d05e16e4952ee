using System.Buffers;
using System.Runtime.InteropServices;

namespace Gx.Native;

/// <summary>Pins arrays of any unmanaged elements, on every runtime.</summary>
/// <remarks>
/// .NET Framework refuses a pinning handle, and so also <see cref="Memory{T}.Pin"/>, for an array of
/// enums, of tuples or of structs that hold a bool. A <see cref="PinningThread"/> takes those.
/// </remarks>
internal static unsafe class Pins
{
    /// <summary>Tests put one here that refuses what .NET Framework does.</summary>
    public static Func<Array, GCHandle> AllocateHandle { get; set; } =
        array => GCHandle.Alloc(array, GCHandleType.Pinned);

    public static bool TryPin(Array array, out GCHandle handle)
    {
        try
        {
            handle = AllocateHandle(array);
            return true;
        }
        catch (ArgumentException)
        {
            handle = default;
            return false;
        }
    }

    /// <summary>Use this in place of <see cref="ReadOnlyMemory{T}.Pin"/>.</summary>
    public static MemoryHandle Of<T>(ReadOnlyMemory<T> memory)
    {
        if (!MemoryMarshal.TryGetArray(memory, out ArraySegment<T> segment) || segment.Array is not { } array)
        {
            return memory.Pin();
        }

        PinningThread? holder = TryPin(array, out GCHandle handle) ? null : new PinningThread();
        holder?.Hold(array);
        return new MemoryHandle((void*)Marshal.UnsafeAddrOfPinnedArrayElement(array, segment.Offset), handle, holder);
    }
}
