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
    public T Pull() => Download(null);

    /// <summary>Uploads one field of <see cref="Value"/>. The rest keeps its state on the device.</summary>
    /// <param name="field">Its name, such as "Dt" or "Mesh.Points". No array may have changed its length.</param>
    public void PushField(string field) => PushField(field, Value);

    /// <summary>Replaces <see cref="Value"/>, as a struct needs, and uploads one field of it.</summary>
    /// <inheritdoc cref="PushField(string)" path="/param"/>
    public void PushField(string field, T value)
    {
        using var tree = new ValueTree([value]);
        Check(gx_mirror_push_field(_handle, Require.NotNull(field), tree.Values));
        Value = value;
    }

    /// <summary>Downloads one field into <see cref="Value"/>, and returns the whole.</summary>
    /// <inheritdoc cref="PushField(string)" path="/param"/>
    public T PullField(string field) => Download(Require.NotNull(field));

    internal override void Describe(out gx_value value) => Arguments.DescribeHandle(_handle, out value);

    private protected override void Release() => _handle.Dispose();

    private T Download(string? field)
    {
        object? boxed = Value;
        using var tree = new ValueTree([boxed]);
        Check(field is null ? gx_mirror_pull(_handle, tree.Values) : gx_mirror_pull_field(_handle, field, tree.Values));
        tree.WriteBack();
        return Value = (T)boxed!;
    }
}
