#pragma once

#include "compiler/reader/expansion.hpp"

#include <optional>

namespace gx::compiler {

/// The tokens from `first` up to, but without, `end`.
struct TokenRange {
    std::size_t first = 0;
    std::size_t end = 0;

    bool is_empty() const { return first >= end; }
};

/// A translation unit as tokens, with its macros expanded and its brackets paired. Its conditions
/// are settled, and the user's headers stand in their places.
class Code {
public:
    struct Directive {
        std::string_view text;
        std::optional<std::size_t> next_line; ///< Of #line.
        bool is_about_statement = false;      ///< A #pragma such as "unroll".
    };

    /// `known_macros` are #define directives that hold from the start.
    Code(std::string text, std::string known_macros);

    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;

    std::string_view text() const { return text_; }
    std::span<const Directive> directives() const { return directives_; }
    std::span<const ExpandedToken> tokens() const { return expansion_.tokens; }
    std::size_t size() const { return expansion_.tokens.size(); }

    /// A token's text, or nothing for a place before the start or past the end.
    std::string_view operator[](std::size_t place) const {
        return place < size() ? expansion_.tokens[place].text : "";
    }

    bool is_word(std::size_t place) const {
        return place < size() && expansion_.tokens[place].kind == TokenKind::word;
    }

    /// Whether the token names a member of an object.
    bool follows_dot(std::size_t place) const {
        return (*this)[place - 1] == "." || (*this)[place - 1] == "->";
    }

    /// The place after a token or, if it opens brackets or a template's arguments, after those.
    /// From a bracket that is never closed, that is past the end.
    std::size_t after(std::size_t place) const {
        return place < size() ? after_[place] : place + 1;
    }

private:
    void pair_brackets();

    std::string text_;
    std::string known_macros_;
    std::vector<Directive> directives_;
    Expansion expansion_;
    std::vector<std::size_t> after_;
};

} // namespace gx::compiler
