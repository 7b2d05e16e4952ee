#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace gx::ptx {

template <class... Parts>
[[noreturn]] void fail_at(std::uint32_t line, const Parts&... parts) {
    fail(Status::compile, "PTX line ", line, ": ", parts...);
}

/// Text from the input, cut short and quoted, for a message.
std::string excerpt(std::string_view text);

struct Token {
    enum class Kind : std::uint8_t { end, name, directive, number, string, symbol };

    Kind kind = Kind::end;
    std::string_view text; ///< A directive keeps its dot, and a string its quotes.
    std::uint32_t line = 1;
};

/// Splits PTX into tokens, one ahead of the parser.
class Lexer {
public:
    explicit Lexer(std::string_view text);

    const Token& peek() const { return token_; }
    bool at(std::string_view text) const { return token_.text == text; }
    bool at(Token::Kind kind) const { return token_.kind == kind; }
    std::uint32_t line() const { return token_.line; }

    Token next();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view expect(Token::Kind kind, std::string_view what);

    /// Passes from an opening brace to just after the one that closes it.
    void skip_block();

    [[noreturn]] void expected(std::string_view what) const;

    /// Counts one level of nesting for a scope.
    class Nesting {
    public:
        explicit Nesting(Lexer& lexer);
        ~Nesting() { --lexer_.depth_; }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;

    private:
        Lexer& lexer_;
    };

private:
    char ahead(std::size_t distance = 0) const {
        return position_ + distance < text_.size() ? text_[position_ + distance] : '\0';
    }

    void scan();
    Token::Kind scan_token();
    void skip_blanks();
    bool skip_comment();
    void skip_word();
    void skip_number();
    void skip_string();

    std::string_view text_;
    std::size_t position_ = 0;
    std::uint32_t line_ = 1;
    unsigned depth_ = 0;
    Token token_;
};

} // namespace gx::ptx
