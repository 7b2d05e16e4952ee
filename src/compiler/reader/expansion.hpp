#pragma once

#include "compiler/source/lexer.hpp"

#include <deque>
#include <span>
#include <string>

namespace gx::compiler {

/// A token after macros are expanded, and the text that it came from.
struct ExpandedToken : Token {
    std::string_view origin; ///< Its own text, or the whole call of the outermost macro.
};

struct Expansion {
    std::vector<ExpandedToken> tokens;
    std::deque<std::string> made_texts; ///< Of the tokens that # and ## made.
};

/// Expands the macros that `known` and `input` define. Conditions must be settled already, and
/// other directives are passed over. Throws Status::compile if the result is out of all proportion
/// to the input.
Expansion expand_macros(std::span<const Token> known, std::span<const Token> input);

} // namespace gx::compiler
