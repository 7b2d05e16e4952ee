#pragma once

#include "compiler/compile.hpp"
#include "core/modules/catalog.hpp"

namespace gx::core {

/// Reads PTX, a cubin, a fatbin, an object, a library or a .gxm file.
compiler::CompiledCode read_program_file(const platform::Path& file);

/// What can be asked of compiled code, loaded or not.
gx_module_info describe_code(const Catalog& catalog, const std::string& log, bool is_from_cache);

/// A program that belongs to no device, as tools inspect and save it.
class Program {
public:
    /// Compiles to PTX, and to a cubin for each architecture. The PTX is for every device, unless
    /// the source needs more than the oldest has.
    static compiler::CompiledCode build(const compiler::Source& source,
                                        const compiler::Options& options,
                                        std::span<const std::uint32_t> architectures,
                                        const compiler::CacheSettings& cache);

    explicit Program(compiler::CompiledCode program);

    gx_module_info info() const;
    const std::string& image() const noexcept { return image_; }

private:
    std::string image_;
    std::string log_;
    bool is_from_cache_;
    Catalog catalog_;
    std::vector<std::string> header_paths_;
    std::vector<const char*> header_path_list_;
};

} // namespace gx::core
