#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gx::compiler {

/// The Declaration::Trait bits of a specifier, which may be none. Other words give nothing.
std::optional<std::uint32_t> traits_of_keyword(std::string_view word);

/// The same for a word inside __attribute__(( )), which is what CUDA's specifiers stand for.
std::uint32_t traits_of_attribute(std::string_view word);

/// Whether brackets after `word` belong to it, and so hold no parameters.
bool takes_operand(std::string_view word);

bool is_type_keyword(std::string_view word);

/// Whether a word that is no keyword has the look of one of CUDA's, as "__globl__" has.
bool looks_like_specifier(std::string_view word);

} // namespace gx::compiler
