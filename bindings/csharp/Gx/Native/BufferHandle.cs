namespace Gx.Native;

/// <summary>Device memory, which is freed on release if it was allocated here.</summary>
internal sealed unsafe class BufferHandle : ContextReference
{
    private long _ownedBytes;

    private BufferHandle(ContextHandle context)
        : base(context)
    {
    }

    public ulong Address { get; private set; }

    /// <summary>Whose memory this is, held only to keep it from the collector.</summary>
    public GxHandle? Lender { get; private set; }

    public static BufferHandle Allocate(ContextHandle context, uint type, ulong length, int elementSize)
    {
        gx_buffer made = Buffers.Blank;
        int status = gx_buffer_alloc(context, type, length, &made);
        CheckSizes(CollectedAfter(status) ? gx_buffer_alloc(context, type, length, &made) : status);
        return Own(context, made.address, (long)length * elementSize);
    }

    public static BufferHandle AllocatePitched(ContextHandle context, gx_buffer* rows)
    {
        int Allocate() =>
            gx_buffer_alloc_pitched(context, rows->type, rows->shape[0], rows->shape[1], rows->shape[2], rows);

        int status = Allocate();
        Check(CollectedAfter(status) ? Allocate() : status);
        return Own(context, rows->address, (long)(rows->row_pitch * rows->shape[1] * rows->shape[2]));
    }

    public static BufferHandle Own(ContextHandle context, ulong address, long bytes)
    {
        MemoryPressure.Add(bytes);
        return new BufferHandle(context) { Address = address, _ownedBytes = bytes };
    }

    public static BufferHandle Borrow(ContextHandle context, ulong address, GxHandle? lender = null) =>
        new(context) { Address = address, Lender = lender };

    protected override int Release() => Disown(wasAbandoned: false) ? Loader.Exports.gx_free(RawContext, Address) : GX_OK;

    protected override int ReleaseLater() =>
        Disown(wasAbandoned: true) ? Loader.Exports.gx_free_later(RawContext, Address) : GX_OK;

    /// <summary>Says whether there is memory to free.</summary>
    private bool Disown(bool wasAbandoned)
    {
        MemoryPressure.Remove(_ownedBytes, wasAbandoned);
        return _ownedBytes != 0;
    }
}
