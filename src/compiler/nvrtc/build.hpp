#pragma once

#include "compiler/nvrtc/unit.hpp"

namespace gx::compiler {

/// All that one compile works from.
struct Recipe {
    std::string name;
    Flags flags;
    Unit unit;
    std::span<const std::string> instantiations;
    std::span<const Target> targets;
};

/// Runs NVRTC for the code of each target and, side by side, for the signatures. Adds to the recipe
/// what turns out to be missing from it. Throws Status::compile, with the log, if the source fails.
CompiledCode build(const Nvrtc& nvrtc, const Toolkit& toolkit, Recipe& recipe);

} // namespace gx::compiler
