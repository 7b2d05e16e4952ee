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

/// Reads the part of the Itanium C++ ABI's mangling that names kernels and variables. Device code
/// uses it on every system. Unnamed namespaces are left out, as they are in source code.
Demangled demangle(std::string_view symbol);

} // namespace gx::reflect
