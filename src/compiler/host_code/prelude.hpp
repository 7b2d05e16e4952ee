#pragma once

#include "compiler/nvrtc/attempt.hpp"
#include "compiler/reader/declarations.hpp"
#include "compiler/reader/edits.hpp"

namespace gx::compiler {

/// The kept code, after those of nvcc's names that it uses and does not declare itself. `start`
/// comes just before the code. Of the headers, it has only the two that enclose system headers.
Translation with_prelude(const Code& code, const Outline& outline, Edits edits,
                         std::string_view start = "");

} // namespace gx::compiler
