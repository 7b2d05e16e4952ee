#pragma once

#include "compiler/reader/keeper.hpp"

namespace gx::compiler {

/// Keeps the device code, and the types and constants that it may name.
Edits select_device_code(const Code& code, const Outline& outline, const SelectionRules& rules,
                         Labels labels = Labels::files);

} // namespace gx::compiler
