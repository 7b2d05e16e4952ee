#pragma once

#include "compiler/nvrtc/attempt.hpp"

namespace gx::compiler {

/// Compiles the source as it is written or, failing that, with its host code set aside. Adds to the
/// recipe what turns out to be missing from it. Throws Status::compile, with the log, if it fails.
CompiledCode build(const Nvrtc& nvrtc, const Toolkit& toolkit, Recipe& recipe);

} // namespace gx::compiler
