// `gx embed`: source code that holds a compiled module, and its typed wrapper.
#pragma once

#include "binding.hpp"
#include "programs.hpp"

namespace gx::command {

struct EmbedRequest {
    std::string output; ///< Its extension chooses the language.
    std::string dependency_file;
    BindingNames names; ///< For C++. Empty ones mean the defaults.
    std::vector<std::string> architectures;
};

void embed_module(const Input& input, const EmbedRequest& request, std::ostream& log);

/// The first line of all that it writes.
inline constexpr std::string_view embed_notice = "// Written by gx embed. Do not edit.\n";

/// Numbers with commas between them, on indented lines.
void print_bytes(std::string_view bytes, std::ostream& out);

void print_pascal_unit(const Program& program, const BindingNames& names, std::ostream& out);
void print_cpp_header(const Program& program, const BindingNames& names, std::ostream& out);
void print_cpp_source(const Program& program, const BindingNames& names, std::ostream& out);

} // namespace gx::command
