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
    /// Compiles to PTX, and to a cubin for each architecture.
    static compiler::CompiledCode build(const compiler::Source& source,
                                        const compiler::Options& options,
                                        std::span<const std::uint32_t> architectures,
                                        const compiler::CacheSettings& cache);

    explicit Program(compiler::CompiledCode program)
        : image_(compiler::write_module_file(program)), log_(std::move(program.log)),
          is_from_cache_(program.is_from_cache), catalog_(std::move(program.signatures)) {}

    gx_module_info info() const { return describe_code(catalog_, log_, is_from_cache_); }
    const std::string& image() const noexcept { return image_; }

private:
    std::string image_;
    std::string log_;
    bool is_from_cache_;
    Catalog catalog_;
};

} // namespace gx::core
