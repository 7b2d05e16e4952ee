#pragma once

#include "compiler/formats/compiled_code.hpp"

#include <span>
#include <string>
#include <vector>

namespace gx::compiler {

/// One run of NVRTC for code, and what is kept of it.
struct Pass {
    std::string architecture; ///< What follows "sm_" or "compute_": "90", "90a".
    bool keeps_cubin = false;
    bool keeps_ptx = false;
    bool has_line_info = false;
};

/// The passes that serve `targets`, from the lowest architecture up. `known` is what NVRTC can
/// compile for, in rising order, and `chosen` is the user's -arch, if any.
std::vector<Pass> plan_passes(std::span<const Target> targets, std::span<const int> known,
                              std::string_view chosen);

} // namespace gx::compiler
