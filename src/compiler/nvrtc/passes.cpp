#include "compiler/nvrtc/passes.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <map>

namespace gx::compiler {
namespace {

Pass chosen_pass(std::span<const Target> targets, std::string_view chosen) {
    const bool is_real = chosen.starts_with("sm_");
    if (!is_real && !chosen.starts_with("compute_")) {
        fail(Status::argument, "The compiler option '-arch=", to_valid_utf8(chosen),
             "' names no architecture such as sm_90. Leave it out to compile for the device.");
    }
    return {.architecture = std::string(chosen.substr(chosen.find('_') + 1)),
            .keeps_cubin = is_real && std::ranges::any_of(targets, &Target::runs_machine_code),
            .keeps_ptx = true,
            .has_line_info = !std::ranges::all_of(targets, &Target::runs_machine_code)};
}

int nearest_known(int architecture, std::span<const int> known) {
    const auto above = std::ranges::upper_bound(known, architecture);
    if (above == known.begin()) {
        fail(Status::unsupported, "Cannot compile for sm_", architecture,
             ": this NVRTC starts at sm_", known.front(),
             ". CUDA 12 has one that goes back to sm_50: install it, or set GX_NVRTC to it.");
    }
    return *(above - 1);
}

} // namespace

std::vector<Pass> plan_passes(std::span<const Target> targets, std::span<const int> known,
                              std::string_view chosen) {
    if (!chosen.empty()) {
        return {chosen_pass(targets, chosen)};
    }
    std::map<int, Pass> by_architecture;
    for (const Target& target : targets) {
        const int architecture = nearest_known(target.architecture, known);
        const bool gets_cubin = target.runs_machine_code && architecture == target.architecture;
        Pass& pass = by_architecture[architecture];
        pass.architecture = concat(architecture);
        pass.keeps_cubin |= gets_cubin;
        pass.keeps_ptx |= !gets_cubin;
        pass.has_line_info |= !target.runs_machine_code;
    }
    std::vector<Pass> passes;
    passes.reserve(by_architecture.size());
    for (auto& [architecture, pass] : by_architecture) {
        pass.keeps_ptx |= passes.empty() && targets.size() > 1;
        passes.push_back(std::move(pass));
    }
    return passes;
}

} // namespace gx::compiler
