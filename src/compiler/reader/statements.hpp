#pragma once

#include "compiler/reader/edits.hpp"

#include <unordered_set>

namespace gx::compiler {

using NameSet = std::unordered_set<std::string_view>;

/// Thins out a function's body to the statements that mention one of `names`, and the declarations
/// that they need. What is left has the same types in it, but is not meant to run.
void keep_statements_about(const NameSet& names, const Code& code, TokenRange body, Edits& edits);

} // namespace gx::compiler
