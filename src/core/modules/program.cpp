#include "core/modules/program.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace gx::core {

compiler::CompiledCode read_program_file(const platform::Path& file) {
    const compiler::Source saved = compiler::read_source(file);
    return compiler::read_program(saved.bytes, saved.name);
}

gx_module_info describe_code(const Catalog& catalog, const std::string& log, bool is_from_cache) {
    return {.is_from_cache = is_from_cache ? 1U : 0U,
            .log = log.c_str(),
            .kernels = catalog.views().data(),
            .kernel_count = static_cast<std::uint32_t>(catalog.views().size())};
}

compiler::CompiledCode Program::build(const compiler::Source& source,
                                      const compiler::Options& options,
                                      std::span<const std::uint32_t> architectures,
                                      const compiler::CacheSettings& cache) {
    // This PTX serves the CPU device, and every GPU from Turing on that has no cubin.
    constexpr int portable_architecture = 75;
    std::vector<compiler::Target> targets = {{.architecture = portable_architecture}};
    for (const std::uint32_t wanted : architectures) {
        targets.push_back({.architecture = static_cast<int>(wanted), .runs_machine_code = true});
    }
    const std::vector<int> known = architectures.empty()
                                       ? std::vector<int>()
                                       : compiler::describe_compiler(targets).architectures;
    for (const std::uint32_t wanted : architectures) {
        if (std::ranges::find(known, static_cast<int>(wanted)) == known.end()) {
            fail(Status::argument, "This NVRTC cannot compile for sm_", wanted, ". It knows ",
                 join(known, ", "), ".");
        }
    }
    compiler::Options for_saving = options;
    for_saving.is_to_be_saved = true;
    return compiler::compile(source, for_saving, targets, cache);
}

} // namespace gx::core
