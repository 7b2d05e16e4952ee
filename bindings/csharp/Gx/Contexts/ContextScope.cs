namespace Gx;

/// <summary>Keeps a context current on this thread, until it is disposed.</summary>
/// <remarks>It is a ref struct so that it cannot cross an <c>await</c> to another thread.</remarks>
public ref struct ContextScope
{
    private ContextReference? _context;

    internal ContextScope(ContextHandle context)
    {
        Check(gx_context_push(context));
        _context = new ContextReference(context);
    }

    /// <summary>Restores the context that was current before.</summary>
    public void Dispose()
    {
        using ContextReference? context = _context;
        _context = null;
        if (context is not null)
        {
            Check(gx_context_pop(context.Context));
        }
    }
}
