#pragma once

#include "signatures.hpp"

#include <ostream>

namespace gx::command {

/// Draws each kernel's parameter array, and then each struct that the kernels reach.
void print_kernels(Kernels kernels, std::ostream& out);

void print_kernels_json(Kernels kernels, std::ostream& out);

} // namespace gx::command
