#pragma once

#include "compiler/reader/declarations.hpp"

namespace gx::compiler {

/// Reads the declaration that starts `within` a namespace or a class, all but a class's members.
/// It takes at least one token, and none from outside the range.
Declaration read_declaration(const Code& code, TokenRange within, std::string_view owner,
                             bool is_member);

} // namespace gx::compiler
