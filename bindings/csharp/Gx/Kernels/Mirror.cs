namespace Gx;

/// <summary>Host data with a copy on the device. It is an argument for any parameter of that type.</summary>
public sealed unsafe class Mirror<T> : GpuResource
{
    private readonly MirrorHandle _handle;

    internal Mirror(KernelHandle kernel, uint parameter, T value)
    {
        using var tree = new ValueTree([value]);
        Check(gx_mirror_create(kernel, parameter, tree.Values, out _handle));
        Value = value;
    }

    /// <summary>The host's data, as last pushed or pulled.</summary>
    public T Value { get; private set; }

    /// <summary>Uploads <see cref="Value"/> again, after a change to it.</summary>
    public void Push() => Push(Value);

    /// <summary>Replaces the data on both sides. Arrays may have new lengths.</summary>
    public void Push(T value)
    {
        using var tree = new ValueTree([value]);
        Check(gx_mirror_push(_handle, tree.Values));
        Value = value;
    }

    /// <summary>Downloads into the arrays and objects of <see cref="Value"/>, and returns it.</summary>
    public T Pull()
    {
        object? boxed = Value;
        using var tree = new ValueTree([boxed]);
        Check(gx_mirror_pull(_handle, tree.Values));
        tree.WriteBack();
        return Value = (T)boxed!;
    }

    internal override void Describe(out gx_value value) => Arguments.DescribeHandle(_handle, out value);

    private protected override void Release() => _handle.Dispose();
}
