#include "compiler/compile.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "compiler/build.hpp"
#include "compiler/cache.hpp"
#include "compiler/nvrtc/standard_headers.hpp"
#include "platform/large_stack_thread.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

/// A toolkit's headers are replaced a package at a time, so one file of each stands for the rest.
void add_toolkit_headers(Digest& digest, const platform::Path& folder) {
    for (const char* file :
         {"cuda.h", "cuda_fp16.h", "crt/mma.h", "cuda/std/version", "cccl/cuda/std/version",
          "curand_kernel.h", "thrust/version.h", "cccl/thrust/version.h"}) {
        digest.add(folder.empty() ? "" : file_stamp(folder / file));
    }
}

Digest digest_of(const Recipe& recipe, const Toolkit& toolkit, const std::string& nvrtc_stamp) {
    const Flags& flags = recipe.flags;
    Digest digest;
    digest.add(nvrtc_stamp);
    add_toolkit_headers(digest, toolkit.include_folder);
    recipe.unit.add_to(digest);
    for (const MemoryFile& header : standard_headers(!toolkit.include_folder.empty())) {
        digest.add(header.text);
    }
    digest.add_all(flags.common);
    digest.add_all(flags.debugging);
    digest.add_all(flags.reporting);
    digest.add_all(recipe.instantiations);
    digest.add(concat(flags.architecture, flags.is_relocatable ? " relocatable" : "",
                      flags.is_as_written ? " as written" : "",
                      flags.is_to_be_saved ? " saved" : "", flags.is_own_code ? " own" : ""));
    for (const Target& target : recipe.targets) {
        digest.add(concat(target.runs_machine_code ? "sm_" : "compute_", target.architecture));
    }
    for (const platform::Path& folder : flags.toolkit_folders) {
        add_toolkit_headers(digest, folder);
    }
    return digest;
}

/// Returns null, and adds the reason to `refusals`, if it does not load.
const Nvrtc* try_to_load(const Toolkit& toolkit, std::vector<std::string>& refusals) {
    const Nvrtc* nvrtc = nullptr;
    try {
        platform::LargeStackThread([&] { nvrtc = &Nvrtc::load(toolkit); }).finish();
    } catch (const Failure& failure) {
        if (failure.status() == Status::state) {
            throw;
        }
        refusals.emplace_back(failure.what());
    }
    return nvrtc;
}

void warn_if_newer_than_driver(const Nvrtc& nvrtc, std::span<const Target> targets) {
    for (const Target& target : targets) {
        const int driver = target.driver_version / 1000;
        if (target.runs_machine_code && driver != 0 && driver < nvrtc.version() / 1000) {
            warn(concat("The only NVRTC found is from CUDA ", nvrtc.version() / 1000,
                        ", whose code a driver for CUDA ", driver, " cannot load. Update the ",
                        "driver, or install CUDA ", driver, "."));
        }
    }
}

CompiledCode find_or_build(Recipe& recipe, const CacheSettings& cache) {
    const ToolkitSearch search(recipe.targets);
    std::vector<std::string> refusals;
    for (const Toolkit& toolkit : search.found()) {
        const std::string stamp = file_stamp(toolkit.library);
        const CacheEntry entry(cache, digest_of(recipe, toolkit, stamp));
        if (auto program = recipe.unit.is_cacheable() ? entry.load() : std::nullopt) {
            return std::move(*program);
        }
        if (const Nvrtc* nvrtc = try_to_load(toolkit, refusals)) {
            warn_if_newer_than_driver(*nvrtc, recipe.targets);
            CompiledCode program;
            platform::LargeStackThread([&] { program = build(*nvrtc, toolkit, recipe); }).finish();
            if (recipe.unit.is_cacheable() && nvrtc->stamp() == stamp) {
                entry.store(program);
            }
            return program;
        }
    }
    search.fail_unavailable(refusals);
}

/// Compiles again, with the expression as one more instance to make. The cache keeps the answer.
SymbolFinder symbol_finder(Recipe recipe, const CacheSettings& cache) {
    return [kept = std::make_shared<const Recipe>(std::move(recipe)),
            cache](const std::string& expression) -> std::string {
        Recipe question = *kept;
        question.instantiations.push_back(expression);
        try {
            CompiledCode answer = find_or_build(question, cache);
            for (reflect::Signature& kernel : answer.signatures.kernels) {
                if (std::ranges::count(kernel.aliases, expression) != 0) {
                    return std::move(kernel.symbol);
                }
            }
        } catch (const Failure& failure) {
            if (failure.status() != Status::compile) {
                throw;
            }
        }
        return "";
    };
}

/// Only a template's arguments and a namespace's name can be spelled in other ways.
bool has_other_spellings(const reflect::Signature& kernel) {
    return kernel.name.find_first_of("<:") != std::string::npos;
}

} // namespace

CompiledCode compile(const Source& source, const Options& options, std::span<const Target> targets,
                     const CacheSettings& cache) {
    const std::string name = to_valid_utf8(source.name);
    if (targets.empty()) {
        fail(Status::argument, "Cannot compile ", name, " for no architecture. Name at least one.");
    }
    const Flags flags = sort_flags(options);
    Recipe recipe{name,
                  flags,
                  Unit(source, options, flags),
                  options.instantiations,
                  {targets.begin(), targets.end()}};
    CompiledCode program = find_or_build(recipe, cache);
    for (const platform::Path& path : recipe.unit.header_paths()) {
        program.header_paths.push_back(platform::to_utf8(path));
    }
    if (program.signatures.kernels.empty() && !program.is_relocatable) {
        warn(concat(name, " has no kernels. A kernel is a __global__ function, and a template ",
                    "counts only once it is instantiated, in the source or in the options."));
    }
    if (std::ranges::any_of(program.signatures.kernels, has_other_spellings)) {
        program.symbol_finders.push_back(symbol_finder(std::move(recipe), cache));
    }
    return program;
}

CompilerInfo describe_compiler(std::span<const Target> targets) {
    const ToolkitSearch search(targets);
    std::vector<std::string> refusals;
    for (const Toolkit& toolkit : search.found()) {
        if (const Nvrtc* nvrtc = try_to_load(toolkit, refusals)) {
            return {toolkit.library, toolkit.include_folder, nvrtc->version(),
                    nvrtc->architectures()};
        }
    }
    search.fail_unavailable(refusals);
}

} // namespace gx::compiler
