using System.Runtime.InteropServices;

#if NET
// Launches fill every value that they put on the stack, so clearing it first only costs time.
[module: System.Runtime.CompilerServices.SkipLocalsInit]
#endif

namespace Gx.Native;

/// <summary>Finds the native library on first use. A failure is not remembered.</summary>
internal static class Loader
{
    private static Exports? s_exports;

    public static Exports Exports => s_exports ?? Load();

    /// <summary>Opens <paramref name="namedFile"/>, or searches if that is null or empty.</summary>
    public static Exports Open(string? namedFile)
    {
        if (IntPtr.Size != 8)
        {
            throw Unavailable("gx needs a 64-bit process. Build for x64, or turn off \"Prefer 32-bit\".");
        }

        var problems = new List<string>();
        foreach (string path in string.IsNullOrEmpty(namedFile) ? Candidates() : [namedFile!])
        {
            if (SharedLibrary.TryOpen(path, out IntPtr library, out string problem))
            {
                return Bind(library, path);
            }

            problems.Add($"  {path}: {problem}");
        }

        throw Unavailable(
            $"Cannot load the gx library. Tried:\n{string.Join("\n", problems)}\n" +
            $"Put the 64-bit {FileNames()[0]} beside the program, or set GX_LIBRARY to its path.");
    }

    // Threads that meet here find the same addresses, so no lock is needed.
    private static Exports Load()
    {
        Exports exports = Open(Environment.GetEnvironmentVariable("GX_LIBRARY"));
        Volatile.Write(ref s_exports, exports);
        return exports;
    }

    private static string[] FileNames() => SharedLibrary.IsWindows ? ["gx.dll"] : ["libgx.so.1", "libgx.so"];

    private static IEnumerable<string> Candidates()
    {
        string system = SharedLibrary.IsWindows ? "win" : "linux";
        string processor = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
        IEnumerable<string> folders = new[] { AppContext.BaseDirectory, OwnFolder() }
            .Where(folder => !string.IsNullOrEmpty(folder))
            .Select(folder => Path.GetFullPath(folder + Path.DirectorySeparatorChar))
            .Distinct()
            .SelectMany(folder => new[] { folder, Path.Combine(folder, "runtimes", $"{system}-{processor}", "native") });
        return folders.Append("").SelectMany(folder => FileNames().Select(name => Path.Combine(folder, name)));
    }

    /// <summary>In a plug-in, this is not the program's folder.</summary>
#if NET
    [System.Diagnostics.CodeAnalysis.UnconditionalSuppressMessage("SingleFile", "IL3000", Justification =
        "An assembly with no file of its own is passed over.")]
#endif
    private static string? OwnFolder() =>
        typeof(Loader).Assembly.Location is { Length: > 0 } file ? Path.GetDirectoryName(file) : null;

    private static unsafe Exports Bind(IntPtr library, string path)
    {
        IntPtr Find(string name)
        {
            IntPtr address = SharedLibrary.Find(library, name);
            return address != IntPtr.Zero
                ? address
                : throw Unavailable($"{path} lacks {name}, so it is not a complete gx library.");
        }

        uint version = ((delegate* unmanaged[Cdecl]<uint>)Find("gx_abi_version"))();
        if (version < Abi.GX_ABI_VERSION)
        {
            throw Unavailable(
                $"{path} has ABI version {version}, but this program needs {Abi.GX_ABI_VERSION}. " +
                "Install a newer gx.");
        }

        return new Exports(Find);
    }

    private static GxUnavailableException Unavailable(string message) => new(message, 0);
}
