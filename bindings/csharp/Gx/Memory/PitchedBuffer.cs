namespace Gx;

/// <summary>Rows of device memory. A kernel takes it for a <c>T*</c>, beside its pitch.</summary>
/// <remarks>
/// Row y of slice z starts (z × Height + y) × Pitch bytes after the first. In a view of a part, the height there
/// is that of the whole.
/// </remarks>
public sealed unsafe class PitchedBuffer<T> : ShapedBuffer<T>
    where T : unmanaged
{
    private readonly BufferHandle _memory;
    private readonly gx_buffer _rows;
    private readonly bool _ownsMemory;
    private readonly gx_value _argument;

    internal PitchedBuffer(BufferHandle memory, gx_buffer rows, bool ownsMemory)
        : base(checked((int)rows.shape[0]), (int)rows.shape[1], (int)rows.shape[2])
    {
        _memory = memory;
        _rows = rows;
        _ownsMemory = ownsMemory;
        gx_value argument;
        Check(gx_buffer_get_value(&rows, &argument));
        _argument = ownsMemory ? argument with { count = (ulong)(Pitch * Height * Depth / sizeof(T)) } : argument;
    }

    /// <summary>The bytes from one row's start to the next.</summary>
    public long Pitch => (long)_rows.row_pitch;

    /// <summary>Where the first row is. It is valid while the buffer is alive.</summary>
    public DevicePointer Address
    {
        get
        {
            _memory.ThrowIfClosed();
            return new DevicePointer(_rows.address);
        }
    }

    internal override ContextHandle Context => _memory.Context;

    internal override gx_buffer Native => _rows with { address = Address.Value };

    /// <summary>A view of a part. It needs no disposing, and ends when the whole is disposed.</summary>
    public PitchedBuffer<T> Slice(BufferRegion region) => new(_memory, At(region), ownsMemory: false);

    /// <summary>A view of the same bytes as another type, of which each row must be a whole number.</summary>
    public PitchedBuffer<TOther> As<TOther>()
        where TOther : unmanaged => new(_memory, Buffers.View<TOther>(Native), ownsMemory: false);

    /// <summary>Sets every element.</summary>
    public void Fill(T value, GpuStream? stream = null) => Buffers.Fill(Native, &value, stream, this);

    /// <summary>Makes a 2D texture over this memory, which must be one slice.</summary>
    public Texture CreateTexture(Sampler? sampler = null)
    {
        gx_texel_shape shape = Texels.ShapeOf<T>(Width, Height, Depth == 1 ? 0 : Depth);
        var texture = Texture.Over(_memory.Context, Address.Value, (ulong)Pitch, shape, sampler);
        GC.KeepAlive(this);
        return texture;
    }

    internal override void Describe(out gx_value value) => value = _argument with { bits = Address.Value };

    private protected override void Release()
    {
        if (_ownsMemory)
        {
            _memory.Dispose();
        }
    }
}
