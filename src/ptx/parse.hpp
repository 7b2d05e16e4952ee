#pragma once

#include "ptx/syntax.hpp"

#include <cstdint>
#include <string_view>

namespace gx::ptx {

constexpr std::uint64_t max_text_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;

/// How deep blocks, brackets, expressions and array dimensions may nest.
constexpr unsigned max_nesting = 200;

enum class Bodies : std::uint8_t {
    parse,
    /// Leaves each function's body empty, and passes over directives that it does not know, so
    /// that PTX of any later version can be read.
    skip,
};

/// Parses `text` up to its first NUL, in linear time. The result points into `text`. Throws
/// Status::compile, with a message that starts "PTX line N: ", if it is malformed or past a limit.
Module parse(std::string_view text, Bodies bodies = Bodies::parse);

} // namespace gx::ptx
