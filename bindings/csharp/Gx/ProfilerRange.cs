namespace Gx;

/// <summary>A named span of time on one thread, which NVTX profilers show.</summary>
/// <remarks>It is a ref struct so that it cannot cross an <c>await</c> to another thread.</remarks>
public ref struct ProfilerRange
{
    private bool _isOpen;

    /// <summary>Opens a range, which lasts until it is disposed.</summary>
    public ProfilerRange(string name)
    {
        Check(gx_range_push(Require.NotNull(name)));
        _isOpen = true;
    }

    /// <summary>Closes the range.</summary>
    public void Dispose()
    {
        if (_isOpen)
        {
            _isOpen = false;
            Check(gx_range_pop());
        }
    }
}
