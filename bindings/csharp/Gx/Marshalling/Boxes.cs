using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Gx.Marshalling;

/// <summary>Reaches the bytes of structs known only by their <see cref="Type"/>.</summary>
/// <remarks>The structs must hold no references. Nothing here makes code, so it suits Native AOT.</remarks>
internal static unsafe class Boxes
{
    public static ref byte FirstByte(object box) => ref Unsafe.As<RawObject>(box).First;

    public static object Zero(Type type) => PairOf(type).GetValue(0, 0)!;

    /// <summary>The size in managed memory. <see cref="Marshal.SizeOf(Type)"/> gives a bool four bytes.</summary>
    public static int SizeOf(Type type)
    {
        Array pair = PairOf(type);
        fixed (byte* pinned = &FirstByte(pair))
        {
            var first = (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(pair, 0);
            var second = (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(pair, 1);

            // Native AOT in .NET 8 may space such elements too widely, so see what storing one clears.
            object? zero = pair.GetValue(0, 0);
            var element = new Span<byte>(first, (int)(second - first));
            element.Fill(byte.MaxValue);
            pair.SetValue(zero, 0, 0);
            return element.LastIndexOf((byte)0) + 1;
        }
    }

    /// <summary>Asks the runtime, which also knows the fields that trimming hides.</summary>
    public static bool HidesReferences(Type type)
    {
#if NET
        try
        {
            GCHandle.Alloc(PairOf(type), GCHandleType.Pinned).Free();
        }
        catch (ArgumentException)
        {
            return true;
        }
#endif
        return false;
    }

    // Native AOT can make an array of any element type only if it has two or more dimensions.
    private static Array PairOf(Type type) => Array.CreateInstance(type, 1, 2);

    private sealed class RawObject
    {
        public byte First;
    }
}
