namespace Gx.Typed;

/// <summary>What a launch takes for a <c>T*</c>: any buffer of T, or <c>default</c> for null.</summary>
public readonly struct PointerTo<T>
    where T : unmanaged
{
    private PointerTo(GpuResource? value) => Value = value;

    /// <summary>The argument, as a <see cref="Kernel"/> takes it.</summary>
    public GpuResource? Value { get; }

    /// <summary>Takes a buffer.</summary>
    public static implicit operator PointerTo<T>(DeviceBuffer<T>? value) => new(value);

    /// <summary>Takes rows.</summary>
    public static implicit operator PointerTo<T>(PitchedBuffer<T>? value) => new(value);

    /// <summary>Takes host memory that the device can reach.</summary>
    public static implicit operator PointerTo<T>(HostBuffer<T>? value) => new(value);
}
