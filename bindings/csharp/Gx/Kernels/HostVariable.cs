namespace Gx;

internal interface IHostVariable
{
    Array Cell { get; }
}

/// <summary>One value that <see cref="Kernel.Run(in Grid, object[])"/> takes for a <c>T*</c>, and copies back.</summary>
public sealed class HostVariable<T> : IHostVariable
    where T : unmanaged
{
    private readonly T[] _cell;

    /// <summary>Makes one that starts with this value.</summary>
    public HostVariable(T value = default) => _cell = [value];

    /// <summary>What the kernel is given, and afterwards what it left.</summary>
    public T Value
    {
        get => _cell[0];
        set => _cell[0] = value;
    }

    Array IHostVariable.Cell => _cell;

    /// <summary>The value, as text.</summary>
    public override string? ToString() => Value.ToString();
}
