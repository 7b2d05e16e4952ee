// MSBuild takes a line such as "file(3): error CODE: text" for its own error or warning.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

namespace gx::command::msbuild {

inline constexpr std::string_view compile_error = "error GX1001";
inline constexpr std::string_view missing_compiler = "error GX1002";
inline constexpr std::string_view item_error = "error GX1003";
inline constexpr std::string_view other_warning = "warning GX1004";

/// One message about a file as a whole. The text may have several lines.
void report(const std::string& file, std::string_view kind, std::string_view text,
            std::ostream& out);

/// Each of the compiler's messages at its file and line, or else at `source`. The lines of code
/// that it quotes are left out, since MSBuild might read one as another error.
void report_log(const std::string& source, std::string_view log, std::ostream& out);

/// The same for the message of a failed compile, which always gives at least one error.
void report_failure(const std::string& source, std::string_view message, std::ostream& out);

} // namespace gx::command::msbuild
