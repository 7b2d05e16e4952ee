#pragma once

#include "compiler/reader/declarations.hpp"
#include "compiler/reader/edits.hpp"

namespace gx::compiler {

/// Whether a member function is a constructor or a destructor.
bool is_special_member(const Declaration& member);

/// CUDA lets a __constant__ or __shared__ variable have such a constructor or destructor, even one
/// for the host.
bool is_empty_special_member(const Code& code, const Declaration& member);

/// Drops a member function that is for the host, but not what it does to its class: the pointer to
/// the virtual table, and whether a derived class may use the padding at its end. Device code that
/// calls it gets an error, provided that `host_member_support` comes first.
void stand_in_for_host_member(const Code& code, const Declaration& member, Edits& edits);

/// Leaves a function of its name that nothing can call.
void keep_name_of_host_member(const Declaration& member, Edits& edits);

/// What the stand-ins in `text` need before them.
std::string host_member_support(std::string_view text);

/// Whether an error is that of using a stand-in.
bool is_use_of_host_member(std::string_view message);

/// Turns those errors off. A use that is really made then fails only when the code is linked.
constexpr std::string_view host_member_lenience = "#pragma nv_diag_suppress 1444\n";

} // namespace gx::compiler
