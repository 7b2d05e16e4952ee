#include "compiler/nvrtc/build.hpp"

#include "base/error.hpp"
#include "compiler/formats/ptx_program.hpp"
#include "compiler/nvrtc/advice.hpp"
#include "compiler/nvrtc/debug_build.hpp"
#include "compiler/nvrtc/passes.hpp"
#include "compiler/nvrtc/standard_headers.hpp"
#include "platform/large_stack_thread.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace gx::compiler {
namespace {

/// A path as the .file directives of NVRTC's PTX spell it.
std::string ptx_escaped(std::string_view path) {
    std::string text;
    for (const char letter : path) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || code > '~') {
            text += concat('\\', code >> 6, code >> 3 & 7, code & 7);
        } else {
            text += concat(letter == '\\' || letter == '"' ? "\\" : "", letter);
        }
    }
    return text;
}

/// NVRTC makes file names absolute, which would tie the code to the folder it was compiled in.
std::string without_current_folder(std::string ptx) {
    constexpr std::string_view directive = "\t.file\t";
    std::error_code error;
    const std::string folder =
        ptx_escaped(platform::to_utf8(std::filesystem::current_path(error) / ""));
    for (auto line = ptx.find(directive); line != ptx.npos; line = ptx.find(directive, line + 1)) {
        const std::size_t name = ptx.find('"', line) + 1;
        if (folder.size() > 1 && ptx.compare(name, folder.size(), folder) == 0) {
            ptx.erase(name, folder.size());
        }
    }
    return ptx;
}

bool has_same_layout(const reflect::Signature& first, const reflect::Signature& second) {
    return std::ranges::equal(first.parameters, second.parameters,
                              [](const reflect::Member& one, const reflect::Member& other) {
                                  return one.offset == other.offset &&
                                         one.type->size == other.type->size;
                              });
}

std::unordered_map<std::string_view, reflect::Signature*>
kernels_by_symbol(reflect::Signatures& signatures) {
    std::unordered_map<std::string_view, reflect::Signature*> kernels;
    for (reflect::Signature& kernel : signatures.kernels) {
        kernels.emplace(kernel.symbol, &kernel);
    }
    return kernels;
}

/// One try at building a recipe as it stands.
class Attempt {
public:
    Attempt(const Nvrtc& nvrtc, const Toolkit& toolkit, const Recipe& recipe)
        : nvrtc_(nvrtc), toolkit_(toolkit), recipe_(recipe),
          passes_(plan_passes(recipe.targets, nvrtc.architectures(), recipe.flags.architecture)),
          headers_(standard_headers(!toolkit.include_folder.empty())) {
        std::ranges::copy(recipe.unit.headers(), std::back_inserter(headers_));
    }

    /// Returns nothing if the source does not compile, and `failure_log` then says why.
    std::optional<CompiledCode> run(std::string& failure_log) const {
        DebugBuild debug_build(nvrtc_, debug_job());
        platform::LargeStackThread side_by_side([&] { debug_build.run(); });
        std::vector<NvrtcOutput> outputs;
        for (const Pass& pass : passes_) {
            NvrtcOutput& output = outputs.emplace_back(nvrtc_.compile(code_job(pass)));
            if (!output.has_succeeded) {
                failure_log = std::move(output.log);
                return std::nullopt;
            }
        }
        side_by_side.finish();

        CompiledCode program;
        program.name = recipe_.name;
        program.log = outputs.front().log;
        program.is_relocatable = recipe_.flags.is_relocatable;
        if (outputs.front().ptx.find(".entry") != std::string::npos) {
            debug_build.raise_signatures(outputs.front().ptx, may_be_aligned(), program);
        }
        for (std::size_t index = 0; index < passes_.size(); ++index) {
            add_output(program, passes_[index], outputs[index]);
        }
        return program;
    }

private:
    bool may_be_aligned() const {
        return recipe_.unit.mentions(
            {"alignas", "__align__", "aligned", "align(", "packed", "pack(", "pack (", "complex"});
    }

    NvrtcJob common_job() const {
        NvrtcJob job{recipe_.unit.source(), headers_, recipe_.instantiations, recipe_.flags.common};
        std::vector<platform::Path> folders = recipe_.flags.toolkit_folders;
        if (!toolkit_.include_folder.empty()) {
            folders.insert(folders.end(),
                           {toolkit_.include_folder, toolkit_.include_folder / "cccl"});
        }
        for (const platform::Path& folder : folders) {
            job.flags.push_back("-I" + platform::to_utf8(folder));
        }
        if (recipe_.flags.is_relocatable) {
            job.flags.emplace_back("-rdc=true");
        }
        return job;
    }

    NvrtcJob code_job(const Pass& pass) const {
        const std::vector<std::string>& debugging = recipe_.flags.debugging;
        NvrtcJob job = common_job();
        job.flags.push_back(
            concat("-arch=", pass.keeps_cubin ? "sm_" : "compute_", pass.architecture));
        job.flags.insert(job.flags.end(), debugging.begin(), debugging.end());
        if (pass.has_line_info && debugging.empty()) {
            job.flags.emplace_back("-lineinfo");
        }
        return job;
    }

    /// The source must see the same macros as it does for its code, or its types could differ.
    NvrtcJob debug_job() const {
        NvrtcJob job = common_job();
        job.flags.insert(job.flags.end(), {"-G", "-w", "-arch=compute_" + passes_[0].architecture});
        if (!recipe_.flags.is_debug_build) {
            job.flags.emplace_back("-U__CUDACC_DEBUG__");
        }
        return job;
    }

    void add_output(CompiledCode& program, const Pass& pass, NvrtcOutput& output) const {
        CompiledCode part = program_from_ptx(without_current_folder(std::move(output.ptx)));
        require_same_layouts(program.signatures, part.signatures, pass);
        reflect::merge(program.signatures, std::move(part.signatures));
        add_aliases(program.signatures, output.lowered_names);
        program.needs_device_runtime |= part.needs_device_runtime;
        Image& ptx = part.images.front();
        if (pass.keeps_cubin) {
            program.images.push_back({ImageKind::cubin, ptx.architecture, std::move(output.cubin)});
        }
        if (pass.keeps_ptx) {
            program.images.push_back(std::move(ptx));
        }
    }

    /// A program has one signature for each kernel, whichever image is loaded.
    void require_same_layouts(reflect::Signatures& known, const reflect::Signatures& added,
                              const Pass& pass) const {
        const auto kernels = kernels_by_symbol(known);
        for (const reflect::Signature& kernel : added.kernels) {
            const auto other = kernels.find(kernel.symbol);
            if (other != kernels.end() && !has_same_layout(kernel, *other->second)) {
                fail(Status::compile, "Cannot compile ", recipe_.name, ": the parameters of ",
                     kernel.name, " are laid out differently for sm_", pass.architecture,
                     ". They must not depend on __CUDA_ARCH__.");
            }
        }
    }

    void add_aliases(reflect::Signatures& signatures,
                     const std::vector<std::string>& lowered) const {
        const auto kernels = kernels_by_symbol(signatures);
        for (std::size_t index = 0; index < lowered.size(); ++index) {
            const std::string& alias = recipe_.instantiations[index];
            const auto kernel = kernels.find(lowered[index]);
            if (kernel != kernels.end() &&
                std::ranges::count(kernel->second->aliases, alias) == 0) {
                kernel->second->aliases.push_back(alias);
            }
        }
    }

    const Nvrtc& nvrtc_;
    const Toolkit& toolkit_;
    const Recipe& recipe_;
    std::vector<Pass> passes_;
    std::vector<MemoryFile> headers_;
};

/// Returns whether the log shows something that another attempt can do better.
bool adjust_for_retry(Recipe& recipe, std::string_view log) {
    const bool launches_kernels = log.find("device-side kernel launch") != log.npos ||
                                  log.find("separate compilation mode") != log.npos;
    if (launches_kernels && !recipe.flags.is_relocatable) {
        recipe.flags.is_relocatable = true;
        return true;
    }
    return recipe.unit.add_missing_header(log);
}

} // namespace

CompiledCode build(const Nvrtc& nvrtc, const Toolkit& toolkit, Recipe& recipe) {
    std::string log;
    do {
        if (std::optional<CompiledCode> program = Attempt(nvrtc, toolkit, recipe).run(log)) {
            return std::move(*program);
        }
    } while (adjust_for_retry(recipe, log));
    const std::string advice = advice_for(log, !toolkit.include_folder.empty());
    const std::string& memory_name = recipe.unit.source().name;
    if (const std::size_t summary = log.rfind(memory_name); summary != log.npos) {
        log.replace(summary, memory_name.size(), recipe.name);
    }
    log.erase(log.find_last_not_of(" \n") + 1);
    fail(Status::compile, "Cannot compile ", recipe.name, advice.empty() ? ":" : ". ", advice, '\n',
         log);
}

} // namespace gx::compiler
