namespace Gx.Tests;

public sealed class PitchTests : DeviceTest
{
    private static readonly ushort[,] s_image = { { 1, 2, 3, 4, 5 }, { 6, 7, 8, 9, 10 }, { 11, 12, 13, 14, 15 } };

    [Fact]
    public void AnImageComesBackIdentical()
    {
        using var image = Gpu.Upload(s_image);
        Assert.Equal((5, 3, 1), (image.Width, image.Height, image.Depth));
        Assert.Equal(s_image, image.ToArray2D());
    }

    [Fact]
    public void AKernelFindsRowsByThePitch()
    {
        using var image = Gpu.Upload(s_image);
        Module["add_row_index"].Launch(new Grid(1, (5, 3)), image, image.Pitch);
        Assert.Equal([1, 2, 3, 4, 5, 106, 107, 108, 109, 110, 211, 212, 213, 214, 215], image.ToArray());
    }

    [Fact]
    public void RegionsTakeStridedRows()
    {
        using var image = Gpu.Upload(s_image);
        image.CopyFrom([70, 80, 0, 120, 130], new BufferRegion(1, 1, 2, 2), rowStride: 3);
        ushort[] part = new ushort[7];
        image.CopyTo(part, new BufferRegion(0, 1, 3, 2), rowStride: 4);
        Assert.Equal([6, 70, 80, 0, 11, 120, 130], part);
    }

    [Fact]
    public void VolumesOfOddElementsAreFilledAndCopied()
    {
        var grey = new UChar3(1, 2, 3);
        var red = new UChar3(255, 0, 0);
        using var volume = Gpu.AllocatePitched<UChar3>(2, 2, 2);
        using var dot = Gpu.Upload(new[, ,] { { { red } } });
        volume.Fill(grey);
        volume.CopyFrom(dot, dot.Whole, new BufferRegion(1, 0, 1, 1, 1, 1));
        Assert.Equal(
            new[, ,] { { { grey, grey }, { grey, grey } }, { { grey, red }, { grey, grey } } }, volume.ToArray3D());
    }

    [Fact]
    public async Task ImagesAreCopiedOnStreams()
    {
        using var stream = Gpu.CreateStream();
        using var image = Gpu.AllocatePitched<int>(2, 2);
        using var flat = Gpu.Allocate<int>(4);
        int[] result = new int[4];
        await image.CopyFromAsync(new[] { 1, 2, 3, 4 }, stream);
        image.CopyTo(flat, stream);
        Module["add"].Launch(Grid.For(4).On(stream), flat, 4, 10);
        image.CopyFrom(flat, stream);
        await image.CopyToAsync(result, stream);
        Assert.Equal([11, 12, 13, 14], result);
    }

    [Fact]
    public void CopiesThatDoNotFitAreRefused()
    {
        using var image = Gpu.Upload(s_image);
        Refused<ArgumentException>(() => image.CopyFrom(new ushort[5, 3]), "3 x 5", "5 x 3");
        Refused<ArgumentException>(() => image.CopyFrom(new ushort[14]), "14", "15");
        Assert.Throws<ArgumentOutOfRangeException>(() => image.CopyFrom(new ushort[2], new BufferRegion(4, 0, 2, 1)));
        Assert.Throws<GxArgumentException>(() => image.CopyTo(new ushort[15], image.Whole, rowStride: 6));
        Assert.Equal(s_image, image.ToArray2D());
    }

    [Fact]
    public void AViewOfAPartFillsAndCopiesOnlyThat()
    {
        using var image = Gpu.Upload(s_image);
        PitchedBuffer<ushort> part = image.Slice(new BufferRegion(1, 1, 3, 2));
        part.Slice(new BufferRegion(1, 0, 2, 1)).Fill(0);
        Module["add_row_index"].Launch(new Grid(1, (3, 2)), part, part.Pitch);
        part.Dispose();
        Assert.Equal([1, 2, 3, 4, 5, 6, 7, 0, 0, 10, 11, 112, 113, 114, 15], image.ToArray());
        Assert.Equal([7, 0, 0, 0, 0, 0], part.As<byte>().Slice(new BufferRegion(0, 0, 6, 1)).ToArray());
        Refused<GxArgumentException>(() => part.As<int>(), "6 bytes", "int");
    }

    [Fact]
    public void AFlatBufferCanBeSeenAsRows()
    {
        using var flat = Gpu.Upload([1, 2, 3, 4, 5, 6]);
        PitchedBuffer<int> rows = flat.Reshape(3, 2);
        Assert.Equal(12, rows.Pitch);
        Assert.Equal(new[,] { { 1, 2, 3 }, { 4, 5, 6 } }, rows.ToArray2D());
        Refused<ArgumentException>(() => flat.Reshape(2, 2), "2 x 2", "6");
    }

    [Fact]
    public void AnEmptyImageIsAllowed()
    {
        using var image = Gpu.Upload(new float[0, 4]);
        image.Fill(1);
        Assert.Empty(image.ToArray());
    }
}
