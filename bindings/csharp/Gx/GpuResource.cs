namespace Gx;

/// <summary>Something of gx's that a kernel takes as an argument, or as a field of one.</summary>
public abstract class GpuResource : IDisposable
{
    private protected GpuResource()
    {
    }

    /// <summary>Releases it. Work that is already queued may still use it.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    /// <summary>Writes all of <paramref name="value"/>, and throws if this is disposed.</summary>
    internal abstract void Describe(out gx_value value);

    private protected abstract void Release();
}
