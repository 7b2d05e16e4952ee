using Gx.Volume;

namespace Gx.Tests;

public sealed class TextureTests : DeviceTest
{
    private static readonly UChar4[] s_painted =
        [new(0, 0, 7, 255), new(1, 0, 7, 255), new(0, 1, 7, 255), new(1, 1, 7, 255)];

    [Theory]
    [InlineData(AddressMode.Clamp, 4)]
    [InlineData(AddressMode.Wrap, 2)]
    [InlineData(AddressMode.Mirror, 3)]
    [InlineData(AddressMode.Border, -5)]
    public void AddressModesDecideWhatLiesPastTheEdge(AddressMode mode, float expected)
    {
        using var array = Gpu.CreateArray<float>(4);
        array.CopyFrom([1, 2, 3, 4]);
        using var texture = array.CreateTexture(
            new Sampler { NormalizedCoordinates = true, AddressMode = mode, BorderColor = new Float4(-5, 0, 0, 0) });
        Assert.Equal(expected, Sample<float>("sample_1d", texture, 1.375f));
    }

    [Fact]
    public void ReferencesAreBoundByNameAndKeptAlive()
    {
        const string Source = """
            texture<float> source;
            surface<void> target;
            __global__ void twice() { surf1Dwrite(2 * tex1D(source, 1), target, 0); }
            """;
        Refused<GxCompileException>(() => Gpu.Compile(Source, new CompileOptions { AsWritten = true }), "as written");
        using var module = Gpu.Compile(Source);
        using var target = Gpu.CreateArray<float>(1);
        using (var source = Gpu.CreateArray<float>(2))
        using (var texture = source.CreateTexture())
        using (var surface = target.CreateSurface())
        {
            source.CopyFrom([3, 4]);
            module.Bind("source", texture);
            Refused<GxStateException>(() => module["twice"].Launch(OneThread), "'target'", "not bound");
            Refused<GxMismatchException>(() => module.Bind("target", texture), "given a texture");
            module.Bind("target", surface);
        }

        module["twice"].Launch(OneThread);
        Assert.Equal([8], target.ToArray());
    }

    [Fact]
    public void AVolumeIsFilteredAndOutlivesItsArray()
    {
        var array = Gpu.CreateArray<byte>(1, 1, 2);
        array.CopyFrom(new byte[,,] { { { 0 } }, { { 255 } } });
        using var texture = array.CreateTexture(new Sampler { LinearFilter = true, NormalizedRead = true });
        array.Dispose();
        Assert.Equal(0.25f, Sample<float>("sample_3d", texture, new Float3(0.5f, 0.5f, 0.75f)), tolerance: 0.004f);
    }

    [Fact]
    public void TexturesLieOverLinearAndPitchedMemory()
    {
        using var linear = Gpu.Upload([new Float4(1, 2, 3, 4), new Float4(5, 6, 7, 8)]);
        using var overLinear = linear.CreateTexture();
        Assert.Equal(new Float4(5, 6, 7, 8), Sample<Float4>("fetch", overLinear, 1));

        using var pitched = Gpu.Upload(new float[,] { { 1, 2 }, { 3, 4 } });
        using var overPitched = pitched.CreateTexture(new Sampler { AddressModeY = AddressMode.Border });
        Assert.Equal(4, Sample<float>("sample_2d", overPitched, 9f, 1.5f));
        Assert.Equal(0, Sample<float>("sample_2d", overPitched, 0.5f, 9f));
    }

    [Fact]
    public void LayersHaveLevelsThatOutliveTheirArray()
    {
        var array = Gpu.CreateLayeredArray<float>(2, 2, layers: 3, levels: 9);
        Assert.Equal(2, array.Levels);
        array.CopyFrom(new float[12]);
        using var coarse = array.GetLevel(1);
        using var texture = array.CreateTexture(
            new Sampler { NormalizedCoordinates = true, BlendLevels = true, LevelBias = 0.25f, MaxLevel = 0.75f });
        array.Dispose();
        coarse.CopyFrom([4, 8, 16]);
        Assert.Equal(8, Sample<float>("sample_layer", texture, 2, 0.25f));
        Assert.Equal(6, Sample<float>("sample_layer", texture, 1, 5f));

        using var mipmap = Gpu.CreateMipmappedArray<float>(8, 2);
        using var last = mipmap.GetLevel(3);
        Assert.Equal((4, 1, 1), (mipmap.Levels, last.Width, last.Height));
    }

    [Fact]
    public void ACubeIsReadByDirection()
    {
        using var cube = Gpu.CreateCubeArray<float>(1);
        cube.CopyFrom([10, 11, 12, 13, 14, 15]);
        using var texture = cube.CreateTexture();
        Assert.Equal(13, Sample<float>("sample_cube", texture, new Float3(0.5f, -1, 0)));
        using var cubes = Gpu.CreateCubeArray<float>(1, layers: 2);
        Assert.Equal(12, cubes.Depth);
    }

    [Fact]
    public void AKernelWritesASurface()
    {
        using var array = Gpu.CreateArray<UChar4>(2, 2);
        using var surface = array.CreateSurface();
        Module["paint"].Launch(new Grid(1, (2, 2)), surface);
        Assert.Equal(s_painted, array.ToArray());
    }

    [Fact]
    public void TheWrongKindOfObjectIsRefused()
    {
        using var array = Gpu.CreateArray<UChar4>(2, 2);
        using var texture = array.CreateTexture();
        Refused<GxMismatchException>(() => Module["paint"].Launch(OneThread, texture), "'surface'");
        Refused<GxMismatchException>(() => Module["paint"].Launch(OneThread, array), "TexelArray");
        Refused<NotSupportedException>(() => Gpu.CreateArray<(int, float)>(1), "texel");
        Refused<GxArgumentException>(() => Gpu.CreateArray<Float3>(1), "3");
    }

    [Fact]
    public void RegisteringWithNoOpenGLContextNamesTheCause()
    {
        GxException error = Assert.ThrowsAny<GxException>(() => Gpu.RegisterGLBuffer(1));
        Assert.Contains("OpenGL", error.Message);
    }

    [Fact]
    public void KernelsWriteOpenGLsBuffersAndTextures()
    {
        using HeadlessGL gl = OpenGLOrSkip();
        uint buffer = HeadlessGL.CreatePixelBuffer(4);
        using GLBuffer sharedBuffer = Gpu.RegisterGLBuffer(buffer);
        DeviceBuffer<UChar4> pixels = sharedBuffer.Map<UChar4>();
        pixels.CopyFrom(s_painted);
        pixels.Dispose();
        Assert.Equal(s_painted, HeadlessGL.ReadPixelBuffer(buffer, 4));
        Assert.Throws<ObjectDisposedException>(pixels.ToArray);

        uint texture = HeadlessGL.CreateTexture(2, 2);
        using GLTexture sharedTexture = Gpu.RegisterGLTexture(texture, HeadlessGL.Texture2D);
        Assert.Throws<GxMismatchException>(sharedTexture.Map<float>);
        using (TexelArray<UChar4> texels = sharedTexture.Map<UChar4>())
        using (Surface surface = texels.CreateSurface())
        {
            Module["paint"].Launch(new Grid(1, (2, 2)), surface);
        }

        Assert.Equal(s_painted, HeadlessGL.ReadTexture(texture, 4));
    }

    private static HeadlessGL OpenGLOrSkip()
    {
        Assert.SkipUnless(IsRealGpu, "Sharing with OpenGL needs a GPU.");
        try
        {
            return new HeadlessGL(Gpu.Device);
        }
        catch (PlatformNotSupportedException error)
        {
            throw Xunit.Sdk.SkipException.ForSkip(error.Message);
        }
    }

    private static T Sample<T>(string kernel, params object[] arguments)
    {
        var result = new T[1];
        Module[kernel].Run(OneThread, [.. arguments, result]);
        return result[0];
    }
}
