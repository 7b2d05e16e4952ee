namespace Gx;

/// <summary>A stream that another CUDA library may use, with its context current, until this is disposed.</summary>
/// <remarks>It is a ref struct so that it cannot cross an <c>await</c> to another thread.</remarks>
public unsafe ref struct StreamLoan
{
    private readonly uint _flags;
    private StreamHandle? _stream;

    internal StreamLoan(StreamHandle stream, bool overlap)
    {
        void* native;
        Check(gx_stream_lend(stream, &native));
        NativeHandle = (nint)native;
        _stream = stream;
        _flags = overlap ? GX_TAKE_BACK_OVERLAP : 0u;
    }

    /// <summary>The <c>CUstream</c>.</summary>
    public nint NativeHandle { get; }

    /// <summary>Puts the work that was added before gx's later work. It does not wait.</summary>
    public void Dispose()
    {
        StreamHandle? stream = _stream;
        _stream = null;
        if (stream is not null)
        {
            Check(gx_stream_take_back(stream, _flags));
        }
    }
}
