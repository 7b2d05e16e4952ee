#pragma once

#include "compiler/reader/declarations.hpp"
#include "compiler/reader/edits.hpp"

namespace gx::compiler {

/// Keeps the host code that leads to template kernels, with launches turned into calls. Only a
/// compiler can tell which instances that makes, so each such kernel's body becomes a call of
/// `__gx_launched<Local, index of its declaration, the types of its parameters...>`. The types are
/// given only where they choose among overloads. Returns nothing if no host code names one.
std::optional<Edits> select_launchers(const Code& code, const Outline& outline);

} // namespace gx::compiler
