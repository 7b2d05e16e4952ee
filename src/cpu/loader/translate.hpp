#pragma once

#include "cpu/codegen/symbols.hpp"

namespace gx::cpu {

/// Fills in the code of a function whose parameters have been laid out.
void translate(Unit& unit, const ptx::Function& syntax, Function& function);

} // namespace gx::cpu
