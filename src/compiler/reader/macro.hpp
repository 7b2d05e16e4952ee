#pragma once

#include "compiler/source/lexer.hpp"

#include <optional>
#include <span>

namespace gx::compiler {

/// What a #define directive says.
struct Macro {
    struct Part {
        Token token;
        std::optional<std::size_t> parameter;
        bool needs_rest = false;     ///< It lies inside __VA_OPT__( ).
        bool is_quoted = false;      ///< It follows #.
        bool joins_previous = false; ///< It follows ##.
        bool joins_next = false;     ///< It comes before ##.
    };

    /// `definition` is what follows the word "define", and is not empty.
    explicit Macro(std::span<const Token> definition);

    bool takes_arguments = false;
    bool is_variadic = false;
    std::size_t parameter_count = 0; ///< The rest, of a variadic macro, counts as one.
    std::vector<Part> body;
    bool is_being_expanded = false;
};

} // namespace gx::compiler
