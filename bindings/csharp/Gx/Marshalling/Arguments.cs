using System.Runtime.CompilerServices;

namespace Gx.Marshalling;

/// <summary>Describes the arguments that need neither a box nor a pin.</summary>
internal static unsafe class Arguments
{
    /// <summary>The value points at <paramref name="argument"/>, so that must be on the stack.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool TryDescribe<T>(ref T argument, gx_value* value, ref ValueRoom room)
    {
        if (!typeof(T).IsValueType)
        {
            return TryDescribeObject(Unsafe.As<T, object?>(ref argument), value);
        }

        *value = default;
        value->kind = GX_VALUE_PLAIN;
        value->type = PlainType<T>.Id;
        value->data = Unsafe.AsPointer(ref argument);
        return value->type != GX_TYPE_UNKNOWN || TryDescribeFields(ref argument, value, ref room);
    }

    /// <summary><see cref="GC.KeepAlive"/>, which would box a struct.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void KeepAlive<T>(ref T argument)
    {
        if (!typeof(T).IsValueType)
        {
            GC.KeepAlive(Unsafe.As<T, object?>(ref argument));
        }
        else if (PlainType<T>.Id == GX_TYPE_UNKNOWN)
        {
            KeepFieldsAlive(ref argument);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void DescribeDevice(ulong address, uint type, long count, out gx_value value)
    {
        value = default;
        value.kind = GX_VALUE_DEVICE;
        value.type = type;
        value.bits = address;
        value.count = (ulong)count;
    }

    public static void DescribeHandle(GxHandle handle, out gx_value value)
    {
        value = default;
        value.kind = GX_VALUE_HANDLE;
        value.bits = (ulong)GxHandle.ValueOf(handle);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool TryDescribeObject(object? argument, gx_value* value)
    {
        if (argument is GpuResource resource)
        {
            resource.Describe(out *value);
            return true;
        }

        *value = default;
        return argument is null;
    }

    private static bool TryDescribeFields<T>(ref T argument, gx_value* value, ref ValueRoom room) =>
        StructShape<T>.Value?.TryDescribe(ref Unsafe.As<T, byte>(ref argument), value, ref room) == true;

    // The compiler cannot see that a call which it may not inline reads nothing.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void KeepFieldsAlive<T>(ref T argument)
    {
    }
}
