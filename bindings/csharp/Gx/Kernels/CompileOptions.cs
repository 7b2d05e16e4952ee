namespace Gx;

/// <summary>How to compile CUDA C++. The target and the toolkit's headers need no option.</summary>
public sealed class CompileOptions
{
    /// <summary>What messages call source that is held in memory.</summary>
    public string? Name { get; set; }

    /// <summary>Options for NVRTC, such as "--use_fast_math".</summary>
    public IList<string> Options { get; set; } = [];

    /// <summary>Macros, each "NAME" or "NAME=value".</summary>
    public IList<string> Defines { get; set; } = [];

    /// <summary>Folders to search for headers.</summary>
    public IList<string> IncludeFolders { get; set; } = [];

    /// <summary>Template kernels to make, such as "scale&lt;float&gt;".</summary>
    public IList<string> Instantiations { get; set; } = [];

    /// <summary>The text of headers held in memory, by the name that <c>#include</c> gives.</summary>
    public IDictionary<string, string> Headers { get; } = new SortedDictionary<string, string>(StringComparer.Ordinal);

    /// <summary>Whether to read and write the disk cache. It is on by default.</summary>
    public bool UseCache { get; set; } = true;

    /// <summary>For a <see cref="GpuProgram"/> that is to be linked with others.</summary>
    public bool Relocatable { get; set; }

    /// <summary>Whether host code is an error. By default it is set aside.</summary>
    public bool AsWritten { get; set; }

    internal static unsafe gx_compile_options* ToNative(CompileOptions? options, Scratch scratch)
    {
        if (options is null)
        {
            return null;
        }

        gx_compile_options* native = scratch.Allocate<gx_compile_options>(1);
        *native = new gx_compile_options
        {
            struct_size = (uint)sizeof(gx_compile_options),
            flags = (options.UseCache ? 0u : GX_COMPILE_NO_CACHE) |
                (options.Relocatable ? GX_COMPILE_RELOCATABLE : 0u) |
                (options.AsWritten ? GX_COMPILE_AS_WRITTEN : 0u),
            name = scratch.Text(options.Name),
            options = scratch.Texts(options.Options),
            option_count = (uint)options.Options.Count,
            defines = scratch.Texts(options.Defines),
            define_count = (uint)options.Defines.Count,
            include_folders = scratch.Texts(options.IncludeFolders),
            include_folder_count = (uint)options.IncludeFolders.Count,
            instantiations = scratch.Texts(options.Instantiations),
            instantiation_count = (uint)options.Instantiations.Count,
            headers = scratch.Allocate<gx_header>(options.Headers.Count),
        };
        foreach (KeyValuePair<string, string> header in options.Headers)
        {
            native->headers[native->header_count++] =
                new gx_header { name = scratch.Text(header.Key), text = scratch.Text(header.Value) };
        }

        return native;
    }
}
