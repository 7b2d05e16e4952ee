#pragma once

#include <string>
#include <string_view>

namespace gx::compiler {

/// Whether a failed build's log complains of a host function or variable.
bool has_host_code(std::string_view log);

/// The cause and the cure of a failed build, as a paragraph to put before its log, or nothing if
/// the log speaks for itself.
std::string advice_for(std::string_view log, bool has_toolkit_headers);

} // namespace gx::compiler
