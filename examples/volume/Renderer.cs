using System.Numerics;

namespace Gx.Volume;

/// <summary>Holds a volume on the device, and draws it from any side.</summary>
internal sealed class Renderer : IDisposable
{
    // From this many radii away, a sphere just fills the picture's height.
    private const float FramingDistance = 3.35f;

    private readonly RenderModule _kernels;
    private readonly Texture _transfer;
    private readonly Texture _voxels;
    private readonly RenderModule.Volume _volume;
    private readonly float _distance;

    public Renderer(GpuContext gpu, Voxels voxels)
    {
        _kernels = new RenderModule(gpu);

        Vector4[] table = TransferFunction.Table();
        using TexelArray<Vector4> colours = gpu.CreateArray<Vector4>(table.Length);
        colours.CopyFrom(table);
        _transfer = colours.CreateTexture(new Sampler { LinearFilter = true, NormalizedCoordinates = true });

        (int width, int height, int depth) = voxels.Size;
        using TexelArray<ushort> array = gpu.CreateArray<ushort>(width, height, depth);
        array.CopyFrom(voxels.Values);
        _voxels = array.CreateTexture(
            new Sampler { LinearFilter = true, NormalizedCoordinates = true, NormalizedRead = true });

        float longest = Math.Max(width, Math.Max(height, depth));
        Vector3 extent = new Vector3(width, height, depth) / longest;
        _volume = new RenderModule.Volume
        {
            voxels = _voxels.NativeHandle,
            extent = new Float3(extent.X, extent.Y, extent.Z),
            voxel_size = 2 / longest,
        };
        _distance = FramingDistance * extent.Length() * voxels.Reach;
    }

    /// <summary>Puts the camera on a sphere around the volume, whose z axis is up.</summary>
    public void LookFrom(float azimuthDegrees, float elevationDegrees)
    {
        (float sinAzimuth, float cosAzimuth) = float.SinCosPi(azimuthDegrees / 180);
        (float sinElevation, float cosElevation) = float.SinCosPi(elevationDegrees / 180);
        var back = new Vector3(cosAzimuth * cosElevation, sinAzimuth * cosElevation, sinElevation);
        var right = new Vector3(-sinAzimuth, cosAzimuth, 0);
        Vector3 up = Vector3.Cross(back, right);
        Vector3 eye = back * _distance;
        Float4[] rows =
        [
            new(right.X, up.X, back.X, eye.X),
            new(right.Y, up.Y, back.Y, eye.Y),
            new(right.Z, up.Z, back.Z, eye.Z),
        ];
        _kernels.View.CopyFrom(rows);
    }

    public void Render(DeviceBuffer<UChar4> pixels, int width, int height) =>
        _kernels.Render(Grid.For(width, height).WithBlock((8, 8)), pixels, width, height, _volume, _transfer);

    public void Dispose()
    {
        _voxels.Dispose();
        _transfer.Dispose();
        _kernels.Dispose();
    }
}
