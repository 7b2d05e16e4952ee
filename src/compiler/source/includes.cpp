#include "compiler/source/includes.hpp"

#include "compiler/source/lexer.hpp"

namespace gx::compiler {

Includes find_includes(std::string_view text) {
    Includes found;
    Lexer lexer(text);
    Token previous;
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
        const bool is_include = previous.starts_directive() && token.text.starts_with("include");
        const bool is_question = previous.text == "__has_include" && token.text == "(";
        previous = token;
        if (!is_include && !is_question) {
            continue;
        }
        if (!lexer.is_at_header_name()) {
            found.has_computed = true;
        } else if (const std::string_view name = lexer.header_name(); !name.empty()) {
            found.names.push_back(name);
        }
    }
    return found;
}

} // namespace gx::compiler
