namespace Gx;

/// <summary>A kernel takes it for a <c>cudaSurfaceObject_t</c>.</summary>
public sealed class Surface : GpuResource
{
    private readonly SurfaceHandle _handle;

    internal Surface(SurfaceHandle handle) => _handle = handle;

    /// <summary>The <c>cudaSurfaceObject_t</c>.</summary>
    public ulong NativeHandle
    {
        get
        {
            Check(gx_surface_get_native(_handle, out ulong native));
            return native;
        }
    }

    internal SurfaceHandle Handle => _handle;

    internal override void Describe(out gx_value value) => Arguments.DescribeHandle(_handle, out value);

    private protected override void Release() => _handle.Dispose();
}
