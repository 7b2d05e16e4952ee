#pragma once

#include "compiler/host_code/used_names.hpp"

namespace gx::compiler {

/// What "using namespace std" is changed to name. Opening libcu++'s whole namespace would make
/// each call of a mathematical function ambiguous.
constexpr std::string_view opened_std = "__gx_std";

/// Fills the namespace std with what the code uses of it, mostly from libcu++.
std::string cpp_library_for(const UsedNames& used);

/// Whether that takes libcu++.
bool needs_libcudacxx(const UsedNames& used);

} // namespace gx::compiler
