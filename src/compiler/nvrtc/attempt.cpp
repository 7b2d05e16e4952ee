#include "compiler/nvrtc/attempt.hpp"

#include "base/error.hpp"
#include "compiler/formats/ptx_program.hpp"
#include "compiler/nvrtc/debug_build.hpp"
#include "compiler/nvrtc/diagnostics.hpp"
#include "platform/large_stack_thread.hpp"

#include <algorithm>
#include <set>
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

std::string without_spaces(std::string_view text) {
    std::string packed(text);
    std::erase(packed, ' ');
    return packed;
}

} // namespace

Attempt::Attempt(const Nvrtc& nvrtc, const Toolkit& toolkit, const Recipe& recipe)
    : nvrtc_(nvrtc), toolkit_(toolkit), recipe_(recipe),
      passes_(plan_passes(recipe.targets, nvrtc.architectures(), recipe.flags.architecture)) {}

std::vector<platform::Path> Attempt::toolkit_folders() const {
    std::vector<platform::Path> folders = recipe_.flags.toolkit_folders;
    if (has_toolkit_headers()) {
        folders.insert(folders.end(), {toolkit_.include_folder, toolkit_.include_folder / "cccl"});
    }
    return folders;
}

std::optional<CompiledCode> Attempt::run(std::span<const Translation> translations,
                                         Refusal& refusal) const {
    const auto translation_for = [&](std::size_t pass) -> const Translation& {
        return translations[std::min(pass, translations.size() - 1)];
    };
    DebugBuild debug_build(nvrtc_, debug_job(translations.front()));
    platform::LargeStackThread side_by_side([&] {
        if (!recipe_.flags.is_own_code) {
            debug_build.run();
        }
    });
    std::vector<NvrtcOutput> outputs;
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
        NvrtcOutput& output =
            outputs.emplace_back(nvrtc_.compile(code_job(translation_for(pass), passes_[pass])));
        if (!output.has_succeeded) {
            refusal = {pass, std::move(output.log)};
            return std::nullopt;
        }
    }
    side_by_side.finish();

    CompiledCode program;
    program.name = recipe_.name;
    program.log = outputs.front().log;
    program.is_relocatable = recipe_.flags.is_relocatable;
    if (!recipe_.flags.is_own_code && outputs.front().ptx.find(".entry") != std::string::npos) {
        debug_build.raise_signatures(outputs.front().ptx, may_be_aligned(), program);
    }
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
        add_output(program, passes_[pass], outputs[pass]);
        add_aliases(program.signatures, translation_for(pass).instantiations,
                    outputs[pass].lowered_names);
    }
    return program;
}

NvrtcOutput Attempt::ask(const Translation& translation, std::size_t pass) const {
    const std::vector<std::string>& debugging = recipe_.flags.debugging;
    NvrtcJob job = common_job(translation);
    job.flags.push_back("-arch=compute_" + passes_[pass].architecture);
    job.flags.insert(job.flags.end(), debugging.begin(), debugging.end());
    return nvrtc_.compile(job);
}

bool Attempt::may_be_aligned() const {
    return recipe_.unit.mentions(
        {"alignas", "__align__", "aligned", "align(", "packed", "pack(", "pack (", "complex"});
}

NvrtcJob Attempt::common_job(const Translation& translation) const {
    NvrtcJob job{translation.source, translation.headers, translation.instantiations,
                 recipe_.flags.common};
    job.flags.insert(job.flags.end(), translation.flags.begin(), translation.flags.end());
    for (const platform::Path& folder : toolkit_folders()) {
        job.flags.push_back("-I" + platform::to_utf8(folder));
    }
    if (recipe_.flags.is_relocatable) {
        job.flags.emplace_back("-rdc=true");
    }
    return job;
}

NvrtcJob Attempt::code_job(const Translation& translation, const Pass& pass) const {
    const Flags& flags = recipe_.flags;
    NvrtcJob job = common_job(translation);
    job.flags.push_back(concat("-arch=", pass.keeps_cubin ? "sm_" : "compute_", pass.architecture));
    job.flags.insert(job.flags.end(), flags.debugging.begin(), flags.debugging.end());
    job.flags.insert(job.flags.end(), flags.reporting.begin(), flags.reporting.end());
    if (pass.has_line_info && flags.debugging.empty()) {
        job.flags.emplace_back("-lineinfo");
    }
    return job;
}

/// The source must see the same macros as it does for its code, or its types could differ.
NvrtcJob Attempt::debug_job(const Translation& translation) const {
    const Flags& flags = recipe_.flags;
    NvrtcJob job = common_job(translation);
    job.flags.insert(job.flags.end(), flags.reporting.begin(), flags.reporting.end());
    job.flags.insert(job.flags.end(), {"-G", "-w", "-arch=compute_" + passes_[0].architecture});
    if (!flags.is_debug_build) {
        job.flags.emplace_back("-U__CUDACC_DEBUG__");
    }
    return job;
}

void Attempt::add_output(CompiledCode& program, const Pass& pass, NvrtcOutput& output) const {
    CompiledCode part = program_from_ptx(without_current_folder(std::move(output.ptx)));
    require_same_layouts(program.signatures, part.signatures, pass);
    reflect::merge(program.signatures, std::move(part.signatures));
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
void Attempt::require_same_layouts(reflect::Signatures& known, const reflect::Signatures& added,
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

void add_aliases(reflect::Signatures& signatures, std::span<const std::string> expressions,
                 std::span<const std::string> lowered_names) {
    const auto kernels = kernels_by_symbol(signatures);
    for (std::size_t index = 0; index < lowered_names.size(); ++index) {
        const std::string& alias = expressions[index];
        const auto kernel = kernels.find(lowered_names[index]);
        if (kernel != kernels.end() && std::ranges::count(kernel->second->aliases, alias) == 0) {
            kernel->second->aliases.push_back(alias);
        }
    }
}

std::vector<std::string> remove_refused(std::vector<std::string>& expressions,
                                        std::string_view log) {
    std::set<std::string> complaints;
    for (const Diagnostic& error : read_errors(log)) {
        complaints.insert(without_spaces(text_between(error.message, "expression was: \"", "\"")));
    }
    const auto refused = std::ranges::stable_partition(expressions, [&](const std::string& each) {
        return !complaints.contains(without_spaces(each));
    });
    std::vector<std::string> removed(refused.begin(), refused.end());
    expressions.erase(refused.begin(), refused.end());
    return removed;
}

} // namespace gx::compiler
