#pragma once

#include "reflect/debug_types.hpp"

namespace gx::reflect {

struct Reflection {
    Signatures signatures;
    Doubts doubts;
};

/// Raises `from_ptx` to Level::full with the DWARF of a debug build of the same source, and any
/// probes in it. A kernel whose DWARF disagrees with its PTX keeps the level that it had. Throws a
/// Failure if the DWARF cannot be read.
Reflection add_debug_types(Signatures from_ptx, std::string_view abbreviations,
                           std::string_view info);

} // namespace gx::reflect
