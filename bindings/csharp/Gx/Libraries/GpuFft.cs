namespace Gx;

/// <summary>Fourier transforms of floats and doubles, and of pairs of them: cuFFT on a GPU.</summary>
/// <remarks>
/// Rows of n real numbers go with n / 2 + 1 complex ones. The inverse divides by the number of points, and so undoes
/// the forward transform. The calls only queue their work, and cannot be recorded.
/// </remarks>
public sealed unsafe class GpuFft
{
    private readonly GpuContext _context;

    internal GpuFft(GpuContext context) => _context = context;

    /// <summary>Gives the spectrum of a signal in one dimension.</summary>
    public DeviceBuffer<Float2> Forward(DeviceBuffer<float> signal, GpuStream? stream = null) =>
        NewSpectrum<Float2>(signal, HalfOf(Require.NotNull(signal).Length), stream);

    /// <inheritdoc cref="Forward(DeviceBuffer{float}, GpuStream?)"/>
    public DeviceBuffer<Double2> Forward(DeviceBuffer<double> signal, GpuStream? stream = null) =>
        NewSpectrum<Double2>(signal, HalfOf(Require.NotNull(signal).Length), stream);

    /// <inheritdoc cref="Forward(DeviceBuffer{float}, GpuStream?)"/>
    public DeviceBuffer<Float2> Forward(DeviceBuffer<Float2> signal, GpuStream? stream = null) =>
        NewSpectrum<Float2>(signal, Require.NotNull(signal).Length, stream);

    /// <inheritdoc cref="Forward(DeviceBuffer{float}, GpuStream?)"/>
    public DeviceBuffer<Double2> Forward(DeviceBuffer<Double2> signal, GpuStream? stream = null) =>
        NewSpectrum<Double2>(signal, Require.NotNull(signal).Length, stream);

    /// <summary>Transforms into a buffer of yours.</summary>
    /// <param name="signal">Real or complex. A complex one may be the spectrum too.</param>
    /// <param name="spectrum">If only one of the two has a shape, the other takes its rows.</param>
    /// <param name="dimensions">How many of width, height and depth to work along, or 0 for all. The rest are a batch.</param>
    /// <param name="stream">Null for the default stream.</param>
    public void Forward(GpuBuffer signal, GpuBuffer spectrum, int dimensions = 0, GpuStream? stream = null) =>
        Transform(spectrum, signal, dimensions, 0, stream);

    /// <summary>Transforms back, and leaves the spectrum as it was.</summary>
    /// <param name="spectrum">Complex.</param>
    /// <param name="signal">Real or complex.</param>
    /// <param name="dimensions">As for the forward transform.</param>
    /// <param name="scale">Whether to divide by the number of points, which takes one more pass.</param>
    /// <param name="stream">Null for the default stream.</param>
    public void Inverse(
        GpuBuffer spectrum, GpuBuffer signal, int dimensions = 0, bool scale = true, GpuStream? stream = null) =>
        Transform(signal, spectrum, dimensions, GX_FFT_INVERSE | (scale ? 0u : GX_FFT_UNSCALED), stream);

    private static long HalfOf(long length) => length == 0 ? 0 : (length / 2) + 1;

    private DeviceBuffer<TComplex> NewSpectrum<TComplex>(GpuBuffer signal, long length, GpuStream? stream)
        where TComplex : unmanaged =>
        GpuContext.Filled(_context.Allocate<TComplex>(length), spectrum => Forward(signal, spectrum, 0, stream));

    private void Transform(GpuBuffer target, GpuBuffer input, int dimensions, uint flags, GpuStream? stream)
    {
        gx_buffer to = Buffers.Of(target), from = Buffers.Of(input);
        int status = gx_fft(&to, &from, Require.Unsigned(dimensions), flags, _context.HandleOf(stream));
        Buffers.Finish(status, target, input);
    }
}
