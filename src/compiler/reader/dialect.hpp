#pragma once

#include "compiler/reader/edits.hpp"

// nvcc takes the dialect of the host's compiler, where NVRTC keeps to the standard.

namespace gx::compiler {

/// Rewrites those extensions in the kept code that standard C++ can say in another way.
void rewrite_extensions(const Code& code, Edits& edits);

/// Whether the kept code has something of C++20 that nvcc takes unasked.
bool uses_cpp20_syntax(const Code& code, const Edits& edits);

} // namespace gx::compiler
