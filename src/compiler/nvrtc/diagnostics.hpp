#pragma once

#include <string_view>
#include <vector>

namespace gx::compiler {

/// One message of NVRTC's log.
struct Diagnostic {
    std::string_view file;
    std::string_view message; ///< The rest of its first line, from "error" or "warning" on.
    std::string_view text; ///< All its lines, with its notes and the instantiations that led to it.

    bool is_error() const;

    /// The file whose code started the instantiations that led here, or else its own. Empty if a
    /// name expression started them.
    std::string_view outermost_file() const;
};

/// Messages about options, and those of the assembler, have no place and are left out.
std::vector<Diagnostic> read_diagnostics(std::string_view log);

std::vector<Diagnostic> read_errors(std::string_view log);

/// The text between `start` and the next `end`, or nothing if `start` is not there.
std::string_view text_between(std::string_view text, std::string_view start, std::string_view end);

} // namespace gx::compiler
