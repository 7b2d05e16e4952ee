#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gx::compiler {

enum class TokenKind : std::uint8_t { end, word, number, literal, mark };

/// A preprocessing token of C++. Each ">" stands alone, since it may close a template's arguments.
struct Token {
    std::string_view text;
    TokenKind kind = TokenKind::end;
    bool starts_line = false;

    bool starts_directive() const { return starts_line && text == "#"; }

    /// Whether `next` follows with no space, in the same text.
    bool touches(std::string_view next) const { return text.data() + text.size() == next.data(); }
};

/// Takes any text, in time that grows in line with it.
class Lexer {
public:
    explicit Lexer(std::string_view text) : rest_(text) {}

    Token next();

    /// Whether a quote or a "<" comes next on this line.
    bool is_at_header_name();

    /// The name with its quotes or angle brackets, or nothing if it is empty or not closed.
    std::string_view header_name();

private:
    std::string_view take(std::size_t count);
    bool accept(std::string_view text);
    void skip_past(std::string_view end);
    void skip_blanks();
    void skip_line_comment();
    void skip_literal();
    void skip_number();
    TokenKind skip_word();
    TokenKind skip_token();

    std::string_view rest_;
    bool is_at_line_start_ = true;
};

std::vector<Token> tokenize(std::string_view text);

/// From the start of `first` to the end of `last`, which lie in one text.
std::string_view spanning(std::string_view first, std::string_view last);

/// Whether `word` is in `list`, whose words have one space between them.
bool is_one_of(std::string_view word, std::string_view list);

/// The words of such a list.
std::vector<std::string_view> words_of(std::string_view list);

} // namespace gx::compiler
