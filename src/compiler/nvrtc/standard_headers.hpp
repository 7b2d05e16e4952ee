#pragma once

#include "compiler/nvrtc/nvrtc.hpp"

namespace gx::compiler {

/// The parts of C's headers that device code can use, which NVRTC lacks. Without the toolkit's
/// headers, there are also stand-ins for those that kernels include out of habit.
std::vector<MemoryFile> standard_headers(bool has_toolkit_headers);

/// Whether those headers define a macro or an integer type of that name.
bool is_standard_name(std::string_view name);

/// Whether they put the name in the namespace std.
bool is_standard_name_in_std(std::string_view name);

/// The functions of <math.h>, with a space between each two.
std::string_view standard_math_functions();

} // namespace gx::compiler
