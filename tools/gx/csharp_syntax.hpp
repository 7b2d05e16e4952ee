// What the C# of `gx bind` and that of a project's build share.
#pragma once

#include "binding.hpp"

namespace gx::command::csharp {

std::string escape(const std::string& identifier);

/// `class_name` is taken, beside the names that all generated C# uses.
Dialect dialect_for(const std::string& class_name);

/// These print members of a class. `spell` gives a type's name as the code must have it.
using Spelling = std::string (*)(const std::string& type);
void print_summary(const std::string& comment, std::ostream& out);
void print_type(const Declaration& type, Spelling spell, std::ostream& out);

/// A struct of two bytes that stands for the kernel's type of that name.
void print_bits_type(const std::string& name, const std::string& comment, Spelling spell,
                     std::ostream& out);

/// Whether a parameter, a field, an element or a variable has that type.
bool uses_type(const Binding& binding, std::string_view type);

/// An empty `space` is the global one.
void print_in_namespace(const std::string& space, const std::string& code, std::ostream& out);

} // namespace gx::command::csharp
