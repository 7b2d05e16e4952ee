namespace Gx;

/// <summary>Rows of device memory, each aligned. A kernel takes it for a <c>T*</c>, beside its pitch.</summary>
/// <remarks>Row y of slice z starts (z × Height + y) × Pitch bytes after the first.</remarks>
public sealed unsafe class PitchedBuffer<T> : ShapedBuffer<T>
    where T : unmanaged
{
    private readonly BufferHandle _memory;
    private readonly uint _elementType = PlainType<T>.RequiredId;

    internal PitchedBuffer(BufferHandle memory, int width, int height, int depth, long pitch)
        : base(width, height, depth)
    {
        _memory = memory;
        Pitch = pitch;
    }

    /// <summary>The bytes from one row's start to the next.</summary>
    public long Pitch { get; }

    /// <summary>Where the first row is. It is valid while the buffer is alive.</summary>
    public DevicePointer Address
    {
        get
        {
            _memory.ThrowIfClosed();
            return new DevicePointer(_memory.Address);
        }
    }

    private protected override ContextHandle Context => _memory.Context;

    private long Rows => (long)Height * Depth;

    /// <summary>Sets every element.</summary>
    public void Fill(T value, GpuStream? stream = null)
    {
        if (Whole.Count == 0)
        {
            return;
        }

        // Unless the pitch is a whole number of elements, the pattern has to be an entire row.
        long bytes = Pitch % sizeof(T) == 0 ? sizeof(T) : Pitch;
        var elements = new T[(bytes + sizeof(T) - 1) / sizeof(T)];
        elements.AsSpan().Fill(value);
        ulong count = (ulong)(Rows * Pitch / bytes);
        fixed (T* pattern = elements)
        {
            Check(stream is null
                ? gx_fill(Context, Address.Value, pattern, (ulong)bytes, count)
                : gx_fill_async(stream.Handle, Address.Value, pattern, (ulong)bytes, count));
        }

        GC.KeepAlive(this);
    }

    /// <summary>Makes a 2D texture over this memory, which must be one slice.</summary>
    public Texture CreateTexture(Sampler? sampler = null)
    {
        gx_texel_shape shape = Texels.ShapeOf<T>(Width, Height, Depth == 1 ? 0 : Depth);
        var texture = Texture.Over(Context, Address.Value, (ulong)Pitch, shape, sampler);
        GC.KeepAlive(this);
        return texture;
    }

    internal override void Describe(out gx_value value) =>
        Arguments.DescribeDevice(Address.Value, _elementType, Rows * Pitch / sizeof(T), out value);

    private protected override gx_place Locate() =>
        new() { address = Address.Value, row_pitch = (ulong)Pitch, rows_per_slice = (ulong)Height };

    private protected override void Release() => _memory.Dispose();
}
