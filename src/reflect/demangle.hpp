#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gx::reflect {

struct Demangled {
    std::string name; ///< The symbol itself, if it is not mangled or not understood.
    std::optional<std::vector<std::string>> parameters; ///< A function's types, if understood.
};

/// Reads the Itanium C++ ABI's mangling, which device code uses on every system, with the C++
/// library's demangler. Names and types are spelled as in source code, with no unnamed namespaces.
Demangled demangle(std::string_view symbol);

} // namespace gx::reflect
