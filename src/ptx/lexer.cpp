#include "ptx/lexer.hpp"

#include "ptx/parse.hpp"

#include <algorithm>

namespace gx::ptx {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_part(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

} // namespace

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 200;
    return concat('\'', to_valid_utf8(text.substr(0, longest)), text.size() > longest ? "..." : "",
                  '\'');
}

Lexer::Nesting::Nesting(Lexer& lexer) : lexer_(lexer) {
    if (lexer.depth_ == max_nesting) {
        fail_at(lexer.line(), "the nesting is deeper than the limit of ", max_nesting, ".");
    }
    ++lexer.depth_;
}

Lexer::Lexer(std::string_view text) : text_(text) {
    scan();
}

Token Lexer::next() {
    const Token current = token_;
    scan();
    return current;
}

bool Lexer::accept(std::string_view text) {
    if (!at(text)) {
        return false;
    }
    scan();
    return true;
}

void Lexer::expect(std::string_view text) {
    if (!accept(text)) {
        expected(excerpt(text));
    }
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
    if (!at(kind)) {
        expected(what);
    }
    return next().text;
}

void Lexer::expected(std::string_view what) const {
    fail_at(line(), "expected ", what, ", but found ",
            at(Token::Kind::end) ? "the end of the text" : excerpt(token_.text), ".");
}

void Lexer::skip_block() {
    for (std::size_t depth = 1; depth != 0;) {
        const char c = ahead();
        if (c == '\0') {
            fail_at(line(), "this '{' is never closed.");
        }
        if (c == '"') {
            skip_string();
        } else if (c != '/' || !skip_comment()) {
            depth += c == '{' ? 1 : 0;
            depth -= c == '}' ? 1 : 0;
            line_ += c == '\n' ? 1 : 0;
            ++position_;
        }
    }
    scan();
}

void Lexer::scan() {
    skip_blanks();
    const std::size_t start = position_;
    token_.line = line_;
    token_.kind = scan_token();
    token_.text = text_.substr(start, position_ - start);
}

Token::Kind Lexer::scan_token() {
    const char c = ahead();
    if (c == '\0') {
        return Token::Kind::end;
    }
    if (is_digit(c)) {
        skip_number();
        return Token::Kind::number;
    }
    if (c == '"') {
        skip_string();
        return Token::Kind::string;
    }
    ++position_;
    if (is_word_part(c) || ((c == '%' || c == '.') && is_word_part(ahead()))) {
        skip_word();
        return c == '.' ? Token::Kind::directive : Token::Kind::name;
    }
    if ((c == '<' || c == '>') && ahead() == c) {
        ++position_;
    }
    return Token::Kind::symbol;
}

void Lexer::skip_blanks() {
    for (;;) {
        const char c = ahead();
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            line_ += c == '\n' ? 1 : 0;
            ++position_;
        } else if (c != '/' || !skip_comment()) {
            return;
        }
    }
}

bool Lexer::skip_comment() {
    if (ahead(1) == '/') {
        position_ = std::min(text_.find('\n', position_), text_.size());
        return true;
    }
    if (ahead(1) != '*') {
        return false;
    }
    const std::size_t end = text_.find("*/", position_ + 2);
    if (end == std::string_view::npos) {
        fail_at(line_, "this comment is never closed.");
    }
    const std::string_view comment = text_.substr(position_, end - position_);
    line_ += static_cast<std::uint32_t>(std::count(comment.begin(), comment.end(), '\n'));
    position_ = end + 2;
    return true;
}

void Lexer::skip_word() {
    for (;;) {
        if (is_word_part(ahead())) {
            ++position_;
        } else if (ahead() == ':' && ahead(1) == ':') {
            position_ += 2;
        } else {
            return;
        }
    }
}

void Lexer::skip_number() {
    bool decimal = true;
    while (is_word_part(ahead()) || ahead() == '.') {
        const char c = text_[position_++];
        if (decimal && (c == 'e' || c == 'E') && (ahead() == '+' || ahead() == '-')) {
            ++position_;
        }
        decimal = decimal && (is_digit(c) || c == '.');
    }
}

void Lexer::skip_string() {
    for (++position_; ahead() != '"'; ++position_) {
        if (ahead() == '\0' || ahead() == '\n') {
            fail_at(line_, "this string is never closed.");
        }
        if (ahead() == '\\' && (ahead(1) == '"' || ahead(1) == '\\')) {
            ++position_;
        }
    }
    ++position_;
}

} // namespace gx::ptx
