using System.Runtime.InteropServices;

namespace Gx.Volume;

/// <summary>An OpenGL context with no window, made through EGL and current on this thread.</summary>
internal sealed unsafe class HeadlessGL : IDisposable
{
    public const uint Texture2D = 0x0DE1;

    private const string Egl = "libEGL.so.1";
    private const int EglNone = 0x3038;
    private const int EglSurfaceType = 0x3033;
    private const int EglPbufferBit = 1;
    private const int EglRenderableType = 0x3040;
    private const int EglOpenGLBit = 8;
    private const int EglOpenGLApi = 0x30A2;
    private const int EglPlatformDevice = 0x313F;
    private const int EglCudaDevice = 0x323A;
    private const uint PixelUnpackBuffer = 0x88EC;
    private const uint StreamDraw = 0x88E0;
    private const uint Rgba = 0x1908;
    private const uint Rgba8 = 0x8058;
    private const uint UnsignedByte = 0x1401;

    private readonly nint _display;
    private readonly nint _context;

    /// <summary>Opens the EGL device of this CUDA device, or else the first that works.</summary>
    /// <exception cref="PlatformNotSupportedException">This machine has no such OpenGL.</exception>
    public HeadlessGL(DeviceInfo device)
    {
        if (!NativeLibrary.TryLoad(Egl, out _))
        {
            throw new PlatformNotSupportedException($"Headless OpenGL needs {Egl}, which is not installed.");
        }

        var getDisplay = (delegate* unmanaged<int, nint, int*, nint>)Function("eglGetPlatformDisplayEXT");
        foreach (nint candidate in Devices().OrderBy(candidate => CudaIdOf(candidate) != device.Id))
        {
            _display = getDisplay(EglPlatformDevice, candidate, null);
            _context = CreateContext(_display);
            if (_context != 0 && eglMakeCurrent(_display, 0, 0, _context))
            {
                return;
            }
        }

        throw new PlatformNotSupportedException("No EGL device gives an OpenGL context.");
    }

    public static uint CreatePixelBuffer(int pixels)
    {
        uint buffer;
        ((delegate* unmanaged<int, uint*, void>)Function("glGenBuffers"))(1, &buffer);
        Bind("glBindBuffer", PixelUnpackBuffer, buffer);
        var allocate = (delegate* unmanaged<uint, nint, void*, uint, void>)Function("glBufferData");
        allocate(PixelUnpackBuffer, (nint)pixels * sizeof(UChar4), null, StreamDraw);
        Bind("glBindBuffer", PixelUnpackBuffer, 0);
        return buffer;
    }

    public static UChar4[] ReadPixelBuffer(uint buffer, int pixels)
    {
        var result = new UChar4[pixels];
        var read = (delegate* unmanaged<uint, nint, nint, void*, void>)Function("glGetBufferSubData");
        Bind("glBindBuffer", PixelUnpackBuffer, buffer);
        fixed (UChar4* first = result)
        {
            read(PixelUnpackBuffer, 0, (nint)pixels * sizeof(UChar4), first);
        }

        Bind("glBindBuffer", PixelUnpackBuffer, 0);
        return result;
    }

    public static uint CreateTexture(int width, int height)
    {
        uint texture;
        ((delegate* unmanaged<int, uint*, void>)Function("glGenTextures"))(1, &texture);
        Bind("glBindTexture", Texture2D, texture);
        var allocate = (delegate* unmanaged<uint, int, uint, int, int, void>)Function("glTexStorage2D");
        allocate(Texture2D, 1, Rgba8, width, height);
        return texture;
    }

    public static UChar4[] ReadTexture(uint texture, int pixels)
    {
        var result = new UChar4[pixels];
        var read = (delegate* unmanaged<uint, int, uint, uint, void*, void>)Function("glGetTexImage");
        Bind("glBindTexture", Texture2D, texture);
        fixed (UChar4* first = result)
        {
            read(Texture2D, 0, Rgba, UnsignedByte, first);
        }

        return result;
    }

    public void Dispose()
    {
        _ = eglMakeCurrent(_display, 0, 0, 0);
        _ = eglDestroyContext(_display, _context);
    }

    private static nint[] Devices()
    {
        var query = (delegate* unmanaged<int, nint*, int*, int>)Function("eglQueryDevicesEXT");
        nint[] devices = new nint[64];
        int count = 0;
        fixed (nint* first = devices)
        {
            return query(devices.Length, first, &count) != 0 ? devices[..count] : [];
        }
    }

    private static string? CudaIdOf(nint device)
    {
        var query = (delegate* unmanaged<nint, int, nint*, int>)Function("eglQueryDeviceAttribEXT");
        nint ordinal;
        return query(device, EglCudaDevice, &ordinal) != 0 ? $"cuda:{ordinal}" : null;
    }

    private static nint CreateContext(nint display)
    {
        int[] wanted = [EglSurfaceType, EglPbufferBit, EglRenderableType, EglOpenGLBit, EglNone];
        return eglInitialize(display, null, null)
            && eglBindAPI(EglOpenGLApi)
            && eglChooseConfig(display, wanted, out nint config, 1, out int found)
            && found == 1
            ? eglCreateContext(display, config, 0, null)
            : 0;
    }

    private static void Bind(string function, uint target, uint name) =>
        ((delegate* unmanaged<uint, uint, void>)Function(function))(target, name);

    private static nint Function(string name)
    {
        nint address = eglGetProcAddress(name);
        return address != 0 ? address : throw new PlatformNotSupportedException($"EGL lacks {name}.");
    }

    [DllImport(Egl, BestFitMapping = false)]
    private static extern nint eglGetProcAddress([MarshalAs(UnmanagedType.LPStr)] string name);

    [DllImport(Egl)]
    private static extern bool eglInitialize(nint display, int* major, int* minor);

    [DllImport(Egl)]
    private static extern bool eglBindAPI(int api);

    [DllImport(Egl)]
    private static extern bool eglChooseConfig(nint display, int[] wanted, out nint config, int room, out int found);

    [DllImport(Egl)]
    private static extern nint eglCreateContext(nint display, nint config, nint shared, int* attributes);

    [DllImport(Egl)]
    private static extern bool eglMakeCurrent(nint display, nint draw, nint read, nint context);

    [DllImport(Egl)]
    private static extern bool eglDestroyContext(nint display, nint context);
}
