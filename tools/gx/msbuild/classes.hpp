#pragma once

#include "msbuild/project.hpp"

#include <map>

namespace gx::command::msbuild {

/// An item's class, with every name chosen.
struct TypedClass {
    const Item* item;
    Binding binding;
};

/// Throws if the program does not tell its kernels' types.
TypedClass plan_class(const Project& project, const Item& item, const Program& program);

/// The code of each class, by its full name. The structs that several have in common go into one
/// more class, from which they derive, so that those are one type under each of their names.
std::map<std::string, std::string> print_classes(const Project& project,
                                                 const std::vector<TypedClass>& classes);

/// The full name of that one.
std::string shared_class_name(const Project& project);

} // namespace gx::command::msbuild
