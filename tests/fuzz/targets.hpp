#pragma once

#include <span>
#include <string_view>

namespace gx::fuzz {

/// One of gx's parsers, with the promises that it makes of its result.
struct Target {
    const char* name; ///< Its seeds are in corpus/<name>.

    /// Returns whether the input was accepted. Throws only if a promise was broken.
    bool (*run)(std::string_view input);
};

std::span<const Target> targets();

} // namespace gx::fuzz
