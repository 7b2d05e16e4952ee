#pragma once

#include <string_view>
#include <vector>

namespace gx::compiler {

struct Includes {
    /// Each header name in an #include or a __has_include, with its quotes or angle brackets.
    std::vector<std::string_view> names;
    bool has_computed = false; ///< Whether a macro names a header.
};

/// Finds the includes in `text`, without evaluating conditions: some may never take effect.
Includes find_includes(std::string_view text);

} // namespace gx::compiler
