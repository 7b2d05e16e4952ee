#pragma once

#include "compiler/nvrtc/attempt.hpp"

namespace gx::compiler {

/// Gives template kernels the names under which the source instantiates or launches them, such as
/// "k<Op::Mul>", so that a module file knows them where there is no compiler to ask.
void add_source_spellings(reflect::Signatures& signatures, const Unit& unit, const Attempt& attempt,
                          Translation translation);

} // namespace gx::compiler
