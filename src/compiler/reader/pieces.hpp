#pragma once

#include "compiler/source/lexer.hpp"

#include <optional>
#include <span>

namespace gx::compiler {

/// The tokens of the directive that starts at `first`, with its "#".
std::span<const Token> directive_at(std::span<const Token> tokens, std::size_t first);

/// "define" for "#define", and nothing for a lone "#".
std::string_view name_of_directive(std::span<const Token> directive);

/// The text from the first token to the last, which must lie in one text.
std::string_view text_of(std::span<const Token> tokens);

/// The number that a #line directive gives to the line after it.
std::optional<std::size_t> line_set_by(std::span<const Token> directive);

/// A stretch of a file that the preprocessor takes or leaves as a whole.
struct Piece {
    enum class Kind : std::uint8_t {
        code,      ///< Also comments, and directives that choose nothing.
        macro,     ///< #define or #undef.
        condition, ///< #if and its relatives, or #pragma once.
        include,
    };

    Kind kind = Kind::code;
    std::string_view text;
    std::string_view file; ///< A string literal, from the last #line directive.
    std::size_t line = 0;
};

/// Cuts a file at its directives. Those of #line become the pieces' places.
std::vector<Piece> split_into_pieces(std::string_view text);

} // namespace gx::compiler
