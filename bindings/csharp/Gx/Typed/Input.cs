namespace Gx.Typed;

/// <summary>What a run takes for a <c>const T*</c>: a buffer, or host data that is copied up.</summary>
public readonly struct Input<T>
    where T : unmanaged
{
    private Input(object? value) => Value = value;

    /// <summary>The argument, as a <see cref="Kernel"/> takes it.</summary>
    public object? Value { get; }

    /// <summary>Takes a buffer.</summary>
    public static implicit operator Input<T>(DeviceBuffer<T>? value) => new(value);

    /// <summary>Takes rows.</summary>
    public static implicit operator Input<T>(PitchedBuffer<T>? value) => new(value);

    /// <summary>Takes host memory that the device can reach.</summary>
    public static implicit operator Input<T>(HostBuffer<T>? value) => new(value);

    /// <summary>Takes an array.</summary>
    public static implicit operator Input<T>(T[]? value) => new(value);

    /// <summary>Takes a 2D array, row after row.</summary>
    public static implicit operator Input<T>(T[,]? value) => new(value);

    /// <summary>Takes a 3D array, row after row.</summary>
    public static implicit operator Input<T>(T[,,]? value) => new(value);

    /// <summary>Takes a list.</summary>
    public static implicit operator Input<T>(List<T>? value) => new(value);

    /// <summary>Takes a part of an array.</summary>
    public static implicit operator Input<T>(ArraySegment<T> value) => new(value);

    /// <summary>Takes memory.</summary>
    public static implicit operator Input<T>(Memory<T> value) => new(value);

    /// <summary>Takes one value.</summary>
    public static implicit operator Input<T>(HostVariable<T>? value) => new(value);

    /// <summary>Takes memory that cannot change.</summary>
    public static implicit operator Input<T>(ReadOnlyMemory<T> value) => new(value);
}
