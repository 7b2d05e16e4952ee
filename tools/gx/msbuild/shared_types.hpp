#pragma once

#include "msbuild/classes.hpp"

#include <set>

namespace gx::command::msbuild {

/// The structs that are the same in several classes, as those from one header are.
struct SharedTypes {
    Binding binding; ///< It has only types.

    /// For each class, the names of those that it has.
    std::vector<std::set<std::string>> inherited;
};

SharedTypes find_shared_types(const std::vector<TypedClass>& classes);

} // namespace gx::command::msbuild
