namespace Gx;

/// <summary>What gx found on this machine. Text is empty where it does not apply.</summary>
public sealed class Installation
{
    internal unsafe Installation(in gx_installation found)
    {
        DriverVersion = ToVersion(found.driver_version);
        DriverPath = Utf8.Read(found.driver_path);
        DriverProblem = Utf8.Read(found.driver_problem);
        CompilerVersion = ToVersion(found.compiler_version);
        CompilerPath = Utf8.Read(found.compiler_path);
        CompilerProblem = Utf8.Read(found.compiler_problem);
        Architectures = new ReadOnlySpan<int>(found.architectures, (int)found.architecture_count).ToArray();
        IncludeFolder = Utf8.Read(found.include_folder);
        CacheFolder = Utf8.Read(found.cache_folder);
        CacheLimitBytes = (long)found.cache_limit_bytes;
    }

    /// <summary>The driver's CUDA version, or null with no usable driver.</summary>
    public Version? DriverVersion { get; }

    /// <summary>Where the driver was found.</summary>
    public string DriverPath { get; }

    /// <summary>Why there is no driver, and what to do.</summary>
    public string DriverProblem { get; }

    /// <summary>NVRTC's version, or null without it.</summary>
    public Version? CompilerVersion { get; }

    /// <summary>Where NVRTC was found.</summary>
    public string CompilerPath { get; }

    /// <summary>Why there is no NVRTC, and what to do.</summary>
    public string CompilerProblem { get; }

    /// <summary>What NVRTC compiles for: 90 for sm_90.</summary>
    public IReadOnlyList<int> Architectures { get; }

    /// <summary>The folder of the toolkit's headers.</summary>
    public string IncludeFolder { get; }

    /// <summary>Where compiled modules are kept.</summary>
    public string CacheFolder { get; }

    /// <summary>How large the cache may grow.</summary>
    public long CacheLimitBytes { get; }

    private static Version? ToVersion(uint number) =>
        number == 0 ? null : new Version((int)number / 1000, (int)number % 1000 / 10);
}
