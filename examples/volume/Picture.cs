using BigGustave;

namespace Gx.Volume;

/// <summary>Pixels on the host, top row first.</summary>
internal sealed record Picture(UChar4[] Pixels, int Width, int Height)
{
    public static Picture Load(FileInfo file)
    {
        Png png;
        try
        {
            png = Png.Open(file.FullName);
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException or NotSupportedException)
        {
            throw new InvalidDataException($"Cannot read {file.Name} as a PNG: {error.Message}", error);
        }

        var pixels = new UChar4[png.Width * png.Height];
        for (int i = 0; i < pixels.Length; i++)
        {
            Pixel pixel = png.GetPixel(i % png.Width, i / png.Width);
            pixels[i] = new UChar4(pixel.R, pixel.G, pixel.B, pixel.A);
        }

        return new Picture(pixels, png.Width, png.Height);
    }

    public void Save(FileInfo file)
    {
        var png = PngBuilder.Create(Width, Height, hasAlphaChannel: false);
        for (int i = 0; i < Pixels.Length; i++)
        {
            png.SetPixel(Pixels[i].X, Pixels[i].Y, Pixels[i].Z, i % Width, i / Width);
        }

        File.WriteAllBytes(file.FullName, png.Save(new PngBuilder.SaveOptions { AttemptCompression = true }));
    }

    /// <summary>The difference in each colour channel of each pixel, in levels out of 255.</summary>
    public int[] DifferencesFrom(Picture other)
    {
        if ((Width, Height) != (other.Width, other.Height))
        {
            throw new InvalidDataException(
                $"The picture is {Width} × {Height}, but the reference is {other.Width} × {other.Height}.");
        }

        return
        [
            .. Pixels.Zip(other.Pixels, (a, b) => new[] { a.X - b.X, a.Y - b.Y, a.Z - b.Z })
                .SelectMany(channels => channels.Select(Math.Abs)),
        ];
    }
}
