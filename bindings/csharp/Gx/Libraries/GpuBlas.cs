namespace Gx;

/// <summary>Linear algebra on halves, floats and doubles: cuBLAS on a GPU.</summary>
/// <remarks>
/// A matrix is a buffer with a shape, whose height is its rows. The calls only queue their work, unless they return
/// a value, and cannot be recorded.
/// </remarks>
public sealed unsafe class GpuBlas
{
    private readonly GpuContext _context;

    internal GpuBlas(GpuContext context) => _context = context;

    /// <summary>c = alpha a b + beta c. A depth makes a batch, all of which shares a factor whose depth is 1.</summary>
    public void Gemm(
        GpuBuffer a,
        GpuBuffer b,
        GpuBuffer c,
        bool transposeA = false,
        bool transposeB = false,
        double alpha = 1,
        double beta = 0,
        GpuStream? stream = null)
    {
        gx_buffer left = Buffers.Of(a), right = Buffers.Of(b), product = Buffers.Of(c);
        uint flags = (transposeA ? GX_TRANSPOSE_A : 0u) | (transposeB ? GX_TRANSPOSE_B : 0u);
        Buffers.Finish(gx_gemm(&product, &left, &right, flags, alpha, beta, _context.HandleOf(stream)), a, b, c);
    }

    /// <summary>y = alpha a x + beta y.</summary>
    public void Gemv(
        GpuBuffer a,
        GpuBuffer x,
        GpuBuffer y,
        bool transpose = false,
        double alpha = 1,
        double beta = 0,
        GpuStream? stream = null)
    {
        gx_buffer matrix = Buffers.Of(a), vector = Buffers.Of(x), product = Buffers.Of(y);
        uint flags = transpose ? GX_TRANSPOSE_A : 0u;
        Buffers.Finish(gx_gemv(&product, &matrix, &vector, flags, alpha, beta, _context.HandleOf(stream)), a, x, y);
    }

    /// <summary>The sum of the products of the elements.</summary>
    public T Dot<T>(GpuBuffer<T> x, GpuBuffer<T> y, GpuStream? stream = null)
        where T : unmanaged
    {
        T result = default;
        gx_buffer target = Buffers.OnHost<T>(&result, 1), left = Buffers.Of(x), right = Buffers.Of(y);
        Buffers.Finish(gx_dot(&target, &left, &right, _context.HandleOf(stream)), x, y);
        return result;
    }

    /// <summary>Writes the dot product to the one element of <paramref name="result"/>.</summary>
    public void DotTo(GpuBuffer result, GpuBuffer x, GpuBuffer y, GpuStream? stream = null)
    {
        gx_buffer target = Buffers.Of(result), left = Buffers.Of(x), right = Buffers.Of(y);
        Buffers.Finish(gx_dot(&target, &left, &right, _context.HandleOf(stream)), x, y, result);
    }

    /// <summary>The Euclidean length.</summary>
    public T Nrm2<T>(GpuBuffer<T> x, GpuStream? stream = null)
        where T : unmanaged
    {
        T result = default;
        gx_buffer target = Buffers.OnHost<T>(&result, 1), vector = Buffers.Of(x);
        Buffers.Finish(gx_nrm2(&target, &vector, _context.HandleOf(stream)), x);
        return result;
    }

    /// <summary>Writes the Euclidean length to the one element of <paramref name="result"/>.</summary>
    public void Nrm2To(GpuBuffer result, GpuBuffer x, GpuStream? stream = null)
    {
        gx_buffer target = Buffers.Of(result), vector = Buffers.Of(x);
        Buffers.Finish(gx_nrm2(&target, &vector, _context.HandleOf(stream)), x, result);
    }

    /// <summary>y = alpha x + y.</summary>
    public void Axpy(double alpha, GpuBuffer x, GpuBuffer y, GpuStream? stream = null)
    {
        gx_buffer added = Buffers.Of(x), sum = Buffers.Of(y);
        Buffers.Finish(gx_axpy(&sum, alpha, &added, _context.HandleOf(stream)), x, y);
    }

    /// <summary>x = alpha x.</summary>
    public void Scal(double alpha, GpuBuffer x, GpuStream? stream = null)
    {
        gx_buffer vector = Buffers.Of(x);
        Buffers.Finish(gx_scal(&vector, alpha, _context.HandleOf(stream)), x);
    }
}
