#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "compiler/nvrtc/toolkit.hpp"
#include "compiler/source/options.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace gx::compiler {

struct CacheSettings {
    platform::Path folder; ///< Empty turns the cache off.
    std::uint64_t most_bytes = 0;

    /// Reads GX_CACHE, GX_CACHE_DIR and GX_CACHE_MAX_MB.
    static CacheSettings from_environment();
};

/// Compiles for each target: to a cubin where it runs machine code that NVRTC can make, else to
/// PTX. Several targets also get PTX for the lowest. A cache hit does not load NVRTC. Warns if
/// code that is not relocatable has no kernels.
CompiledCode compile(const Source& source, const Options& options, std::span<const Target> targets,
                     const CacheSettings& cache);

/// Returns what `make` gave before for the same `inputs`, or calls it and keeps the result.
CompiledCode cached(const CacheSettings& cache, std::span<const std::string_view> inputs,
                    const std::function<CompiledCode()>& make);

struct CacheLookups {
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
};

/// Those of the whole process. A cache that is turned off is not asked.
CacheLookups count_cache_lookups() noexcept;

struct CompilerInfo {
    platform::Path library;
    platform::Path include_folder; ///< The toolkit's headers; empty if they were not found.
    int version = 0;               ///< 13000 for 13.0, as CUDA counts.
    std::vector<int> architectures;
};

/// Loads the NVRTC that would compile for `targets`. Throws Status::unavailable, listing what was
/// tried, if there is none.
CompilerInfo describe_compiler(std::span<const Target> targets = {});

} // namespace gx::compiler
