namespace Gx.Native;

/// <summary>Device memory, which is freed on release if it was allocated here.</summary>
internal sealed unsafe class BufferHandle : ContextReference
{
    private bool _ownsMemory;

    private BufferHandle(ContextHandle context)
        : base(context)
    {
    }

    public ulong Address { get; private set; }

    /// <summary>Whose memory this is, held only to keep it from the collector.</summary>
    public GxHandle? Lender { get; private set; }

    public static BufferHandle Allocate(ContextHandle context, ulong bytes)
    {
        int status = gx_alloc(context, bytes, out ulong address);
        Check(CollectedAfter(status) ? gx_alloc(context, bytes, out address) : status);
        return new BufferHandle(context) { Address = address, _ownsMemory = true };
    }

    public static BufferHandle AllocatePitched(ContextHandle context, ulong rowBytes, ulong rows, out ulong pitch)
    {
        int status = gx_alloc_pitched(context, rowBytes, rows, out ulong address, out pitch);
        Check(CollectedAfter(status) ? gx_alloc_pitched(context, rowBytes, rows, out address, out pitch) : status);
        return new BufferHandle(context) { Address = address, _ownsMemory = true };
    }

    public static BufferHandle Borrow(ContextHandle context, ulong address, GxHandle? lender = null) =>
        new(context) { Address = address, Lender = lender };

    protected override int Release() => _ownsMemory ? Loader.Exports.gx_free(RawContext, Address) : GX_OK;

    protected override int ReleaseLater() => _ownsMemory ? Loader.Exports.gx_free_later(RawContext, Address) : GX_OK;
}
