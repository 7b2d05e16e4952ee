#pragma once

#include "compiler/program.hpp"
#include "platform/path.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace gx::compiler {

/// A source or header as it was saved, in any common encoding.
struct Source {
    std::string name;
    std::string bytes;
    platform::Path folder; ///< Where its quoted includes are; empty for text held in memory.
};

/// Throws Status::io, naming the path, if the file cannot be read.
Source read_source(const platform::Path& file);

struct Options {
    std::vector<std::string> flags;   ///< For NVRTC, as they are.
    std::vector<std::string> defines; ///< "NAME" or "NAME=value".
    std::vector<platform::Path> include_folders;
    std::vector<Source> headers;
    std::vector<std::string> instantiations; ///< Template kernels, such as "scale<float>".
    bool is_relocatable = false;             ///< Implied by a child launch.
};

struct CacheSettings {
    platform::Path folder; ///< Empty turns the cache off.
    std::uint64_t most_bytes = 0;

    /// Reads GX_CACHE, GX_CACHE_DIR and GX_CACHE_MAX_MB.
    static CacheSettings from_environment();
};

/// Compiles for each target: to a cubin where it runs machine code that NVRTC can make, else to
/// PTX. Several targets also get PTX for the lowest. A cache hit does not load NVRTC. Warns if
/// code that is not relocatable has no kernels.
Program compile(const Source& source, const Options& options, std::span<const Target> targets,
                const CacheSettings& cache);

/// Returns what `make` gave before for the same `inputs`, or calls it and keeps the result.
Program cached(const CacheSettings& cache, std::span<const std::string_view> inputs,
               const std::function<Program()>& make);

struct CompilerInfo {
    platform::Path library;
    platform::Path include_folder; ///< The toolkit's headers; empty if they were not found.
    int version = 0;               ///< 13000 for 13.0, as CUDA counts.
    std::vector<int> architectures;
};

/// Loads NVRTC. Throws Status::unavailable, listing what was tried, if there is none.
CompilerInfo describe_compiler();

/// libcudadevrt, which child launches link with. Throws Status::unavailable, listing what was
/// tried, if there is none. With a target, it is that of the NVRTC which compiles for it.
platform::Path find_device_runtime(Target target = {});

} // namespace gx::compiler
