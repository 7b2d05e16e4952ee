#pragma once

#include "gx/gx.h"

#include <map>
#include <set>
#include <string>

namespace gx::algorithms {

/// Whether C++ allows it as the name of a variable.
bool is_usable_name(std::string_view name);

/// Declares the caller's types in CUDA C++, byte for byte as the host has them, in namespace
/// `user`.
class Declarations {
public:
    /// The type's name there. Declares it first, if it is a struct that is new here.
    std::string name_of(gx_type type);

    /// The type in which an expression sees it: float for the 16-bit floats, whose operators are
    /// ambiguous beside other numbers.
    std::string operand_name_of(gx_type type);

    std::string includes() const;
    const std::string& structs() const noexcept { return structs_; }

private:
    std::string declare_struct(gx_type type);

    std::map<gx_type, std::string> names_;
    std::set<std::string> taken_;
    std::string structs_;
    bool has_short_floats_ = false;
};

} // namespace gx::algorithms
