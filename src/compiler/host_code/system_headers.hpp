#pragma once

#include "compiler/nvrtc/nvrtc.hpp"

#include <optional>

// What becomes of the headers that are not the user's own. Names have no quotes or brackets.

namespace gx::compiler {

/// For a header that is known to be for host code, the one to include in its place, which may be
/// none. Returns nothing for any other.
std::optional<std::string_view> stand_in_for_header(std::string_view name);

/// Whether it can be done without, if it is not installed.
bool is_optional_header(std::string_view name);

/// Whether a header in angle brackets, which is nowhere to be found, looks like some library's.
bool may_be_of_host_library(std::string_view name);

/// Whether it is one of the toolkit's whose device code NVRTC takes only without its host code.
bool has_host_code_to_set_aside(std::string_view name);

/// gx's C headers, the stand-ins, and empty C++ headers for the toolkit's own to include.
std::vector<MemoryFile> system_headers(bool has_toolkit_headers);

} // namespace gx::compiler
