namespace Gx.Tests;

public sealed class MathTests : DeviceTest
{
    [Fact]
    public void TheManualsLinesWork()
    {
        RequireMathLibraries();
        using PitchedBuffer<float> a = Gpu.Upload(new float[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        using PitchedBuffer<float> b = Gpu.Upload(new float[,] { { 1 }, { 0 }, { -2 } });
        using PitchedBuffer<float> c = Gpu.AllocatePitched<float>(1, 2);
        using DeviceBuffer<float> signal = Gpu.Upload([1f, 2, 3, 4]);

        Gpu.Blas.Gemm(a, b, c);
        using DeviceBuffer<Float2> spectrum = Gpu.Fft.Forward(signal);
        Gpu.Fft.Inverse(spectrum, signal);

        Assert.Equal([-5, -8], c.ToArray());
        Assert.Equal([10, 0, -2, 2, -2, 0], spectrum.As<float>().ToArray().Select(part => MathF.Round(part, 4)));
        Assert.Equal([1, 2, 3, 4], signal.ToArray().Select(number => MathF.Round(number, 4)));
        Refused<ArgumentException>(() => Gpu.Blas.Gemm(a, a, c), "2 x 3 by 2 x 3");
    }

    [Fact]
    public void VectorsTakeAStream()
    {
        RequireMathLibraries();
        using GpuStream stream = Gpu.CreateStream();
        using DeviceBuffer<double> x = Gpu.Upload([3.0, 4]);
        using DeviceBuffer<double> y = Gpu.Allocate<double>(2);
        using DeviceBuffer<double> matrix = Gpu.Upload([1.0, 2, 3, 4]);

        Gpu.Blas.Gemv(matrix.Reshape(2, 2), x, y, transpose: true, stream: stream);
        Gpu.Blas.Axpy(-2, x, y, stream);
        Gpu.Blas.Scal(2, y, stream);

        Assert.Equal((3 * 18) + (4 * 28), Gpu.Blas.Dot(x, y, stream));
        Assert.Equal(5, Gpu.Blas.Nrm2(x, stream), 1e-12);
    }

    [Fact]
    public void ATensorOutlivesItsBuffer()
    {
        PitchedBuffer<int> rows = Gpu.Upload(new[,] { { 1, 2 }, { 3, 4 } });
        nint managed = rows.ToDLPack();
        DevicePointer address = rows.Address;
        rows.Dispose();

        Refused<GxMismatchException>(() => Gpu.FromDLPack<float>(managed), "int32", "float");
        using DLPackTensor<int> tensor = Gpu.FromDLPack<int>(managed);

        Assert.Equal(address, tensor.AsRows().Address);
        Assert.Equal([1, 2, 3, 4], tensor.AsRows().ToArray());
        Refused<GxArgumentException>(() => tensor.AsBuffer(), "gaps");
    }

    [Fact]
    public void AGroupOfOneNeedsNoId()
    {
        using var group = new Communicator(Gpu, [], 0, 1);
        using DeviceBuffer<float> x = Gpu.Upload([1f, 2]);
        using DeviceBuffer<float> total = Gpu.Allocate<float>(2);

        group.AllReduce(x, total);

        Assert.Equal([1, 2], total.ToArray());
        Refused<ArgumentOutOfRangeException>(() => group.Broadcast(x, 1), "no rank 1");
    }
}
