namespace Gx.Native;

/// <summary>Holds a context's handle open, for an object that passes it in later calls.</summary>
internal class ContextReference : GxHandle
{
    private readonly ContextHandle _context;
    private readonly bool _holdsReference;

    public ContextReference(ContextHandle context)
    {
        _context = context;
        context.DangerousAddRef(ref _holdsReference);
    }

    public ContextHandle Context
    {
        get
        {
            ThrowIfClosed();
            return _context;
        }
    }

    public override bool IsInvalid => !_holdsReference;

    protected IntPtr RawContext => _context.DangerousGetHandle();

    protected override int Release() => GX_OK;

    protected override int ReleaseLater() => GX_OK;

    protected sealed override bool ReleaseHandle()
    {
        bool released = base.ReleaseHandle();
        _context.DangerousRelease();
        return released;
    }
}
