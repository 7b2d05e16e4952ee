using System.Runtime.CompilerServices;

namespace Gx.Native;

/// <summary>Checks of what the native library cannot see: nulls, signs and the limits of managed arrays.</summary>
internal static class Require
{
    public static T NotNull<T>(T? value, [CallerArgumentExpression(nameof(value))] string? name = null)
        where T : class => value ?? throw new ArgumentNullException(name);

    public static ulong Unsigned(long value, [CallerArgumentExpression(nameof(value))] string? name = null) =>
        value >= 0 ? (ulong)value : throw OutOfRange(name, value, "It must not be negative.");

    public static uint Unsigned(int value, [CallerArgumentExpression(nameof(value))] string? name = null) =>
        (uint)Unsigned((long)value, name);

    public static uint Positive(int value, [CallerArgumentExpression(nameof(value))] string? name = null) =>
        value > 0 ? (uint)value : throw OutOfRange(name, value, "It must be at least 1.");

    public static ulong Bytes<T>(long length, [CallerArgumentExpression(nameof(length))] string? name = null)
        where T : unmanaged => Buffers.Bytes(Buffers.Of<T>((long)Unsigned(length, name)));

    public static int ArrayLength(long length) =>
        length <= int.MaxValue
            ? (int)length
            : throw new InvalidOperationException(
                $"{length} elements do not fit one array or span. Take them a part at a time.");

    private static ArgumentOutOfRangeException OutOfRange(string? name, long value, string rule) =>
        new(name, value, rule);
}
