#pragma once

#include "compiler/nvrtc/attempt.hpp"

namespace gx::compiler {

/// Each system header in a survey's text stands between these two, which a translation supplies.
constexpr std::string_view before_system_header = "gx.host/before";
constexpr std::string_view after_system_header = "gx.host/after";

/// A source as nvcc's preprocessor goes through it for one architecture.
struct Survey {
    /// The branches that are taken, with the user's headers in their places and macros as written.
    std::string text;
    std::string known_macros; ///< Definitions from the options, and from the toolkit's headers.
    std::vector<std::string> host_headers;    ///< Left out, as known to be for the host.
    std::vector<std::string> missing_headers; ///< Left out, as taken to be.
    std::string failure_log;                  ///< Empty unless the preprocessor found an error.
};

/// NVRTC has no way to just preprocess. So it is given the directives alone, with a #warning after
/// each that chooses, and its log tells the way that it went.
Survey survey(const Attempt& attempt, const Recipe& recipe, std::size_t pass);

} // namespace gx::compiler
