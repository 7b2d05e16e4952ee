#pragma once

#include "compiler/nvrtc/nvrtc.hpp"

namespace gx::compiler {

/// The parts of C's headers that device code can use, which NVRTC lacks. Without the toolkit's
/// headers, there are also stand-ins for those that kernels include out of habit.
std::vector<MemoryFile> standard_headers(bool has_toolkit_headers);

} // namespace gx::compiler
