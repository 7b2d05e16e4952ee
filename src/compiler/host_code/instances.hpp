#pragma once

#include "compiler/reader/declarations.hpp"

#include <string>

namespace gx::compiler {

/// Comes before the launchers that select_launchers keeps, and lets NVRTC take them for device
/// code.
std::string_view launcher_support();

/// The instances that the log of compiling those reports, as name expressions. Errors in the log
/// only mean that some may be missing.
std::vector<std::string> instances_in(std::string_view log, const Code& code,
                                      const Outline& outline);

} // namespace gx::compiler
