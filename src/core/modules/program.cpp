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
            .kernel_count = static_cast<std::uint32_t>(catalog.views().size()),
            .variables = catalog.variables().data(),
            .variable_count = static_cast<std::uint32_t>(catalog.variables().size())};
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
    const int lowest =
        architectures.empty() ? 0 : static_cast<int>(std::ranges::min(architectures));
    try {
        return compiler::compile(source, for_saving, targets, cache);
    } catch (const Failure& failure) {
        if (failure.status() != Status::compile || lowest <= portable_architecture) {
            throw;
        }
    }
    targets.front().architecture = lowest;
    compiler::CompiledCode program = compiler::compile(source, for_saving, targets, cache);
    program.log += concat("gx: the source does not compile for sm_", portable_architecture,
                          ", so the module needs sm_", lowest,
                          " or later, and does not run on the CPU device.\n");
    return program;
}

Program::Program(compiler::CompiledCode program)
    : image_(compiler::write_module_file(program)), log_(std::move(program.log)),
      is_from_cache_(program.is_from_cache), catalog_(std::move(program.signatures)),
      header_paths_(std::move(program.header_paths)) {
    for (const std::string& path : header_paths_) {
        header_path_list_.push_back(path.c_str());
    }
}

gx_module_info Program::info() const {
    gx_module_info info = describe_code(catalog_, log_, is_from_cache_);
    info.header_paths = header_path_list_.data();
    info.header_path_count = static_cast<std::uint32_t>(header_path_list_.size());
    return info;
}

} // namespace gx::core
