using System.Runtime.InteropServices;

namespace Gx.Native;

/// <summary>The system's dynamic loader.</summary>
internal static class SharedLibrary
{
    public static bool IsWindows => RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

#if NET
    public static bool TryOpen(string path, out IntPtr library, out string problem)
    {
        try
        {
            // This overload also searches the folders of NuGet packages and of single-file programs.
            library = Path.GetFileName(path) == path
                ? NativeLibrary.Load(path, typeof(SharedLibrary).Assembly, DllImportSearchPath.SafeDirectories)
                : NativeLibrary.Load(Path.GetFullPath(path));
            problem = "";
            return true;
        }
        catch (Exception error) when (error is DllNotFoundException or BadImageFormatException)
        {
            library = IntPtr.Zero;
            problem = Reason(error.Message, path);
            return false;
        }
    }

    public static IntPtr Find(IntPtr library, string name) =>
        NativeLibrary.TryGetExport(library, name, out IntPtr address) ? address : IntPtr.Zero;

    // On Linux, the system's own words follow a paragraph of advice.
    private static string Reason(string message, string path)
    {
        string last = message.TrimEnd().Split('\n')[^1];
        return last.StartsWith($"{path}: ", StringComparison.Ordinal) ? last[(path.Length + 2)..] : last;
    }
#else
    private const int ResolveNow = 2;

    public static unsafe bool TryOpen(string path, out IntPtr library, out string problem)
    {
        if (IsWindows)
        {
            library = LoadLibraryW(path);
            problem = new System.ComponentModel.Win32Exception(Marshal.GetLastWin32Error()).Message;
        }
        else
        {
            // Binding dlerror goes through the loader too, and would wipe the error if it came second.
            _ = dlerror();
            library = dlopen(path, ResolveNow);
            problem = Utf8.Read(dlerror());
        }

        return library != IntPtr.Zero;
    }

    public static IntPtr Find(IntPtr library, string name) =>
        IsWindows ? GetProcAddress(library, name) : dlsym(library, name);

    [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
    private static extern IntPtr LoadLibraryW(string path);

    [DllImport("kernel32", BestFitMapping = false)]
    private static extern IntPtr GetProcAddress(IntPtr library, [MarshalAs(UnmanagedType.LPStr)] string name);

    [DllImport("libdl.so.2", BestFitMapping = false)]
    private static extern IntPtr dlopen([MarshalAs(UnmanagedType.LPStr)] string path, int flags);

    [DllImport("libdl.so.2", BestFitMapping = false)]
    private static extern IntPtr dlsym(IntPtr library, [MarshalAs(UnmanagedType.LPStr)] string name);

    [DllImport("libdl.so.2")]
    private static extern unsafe byte* dlerror();
#endif
}
