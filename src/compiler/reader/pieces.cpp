#include "compiler/reader/pieces.hpp"

#include <algorithm>
#include <charconv>

namespace gx::compiler {
namespace {

Piece::Kind kind_of_directive(std::span<const Token> directive) {
    const std::string_view name = name_of_directive(directive);
    const std::string_view pragma =
        name == "pragma" && directive.size() > 2 ? directive[2].text : "";
    if (is_one_of(name, "if ifdef ifndef elif elifdef elifndef else endif") || pragma == "once") {
        return Piece::Kind::condition;
    }
    if (is_one_of(name, "define undef")) {
        return Piece::Kind::macro;
    }
    return is_one_of(name, "include include_next") ? Piece::Kind::include : Piece::Kind::code;
}

class Splitter {
public:
    explicit Splitter(std::string_view text) : rest_(text) {}

    std::vector<Piece> split() {
        const std::vector<Token> tokens = tokenize(rest_);
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            if (tokens[index].starts_directive()) {
                add_directive(directive_at(tokens, index));
            }
        }
        add(Piece::Kind::code, rest_.size());
        return std::move(pieces_);
    }

private:
    void add_directive(std::span<const Token> directive) {
        const Piece::Kind kind = kind_of_directive(directive);
        const std::optional<std::size_t> line = line_set_by(directive);
        if (kind == Piece::Kind::code && !line) {
            return;
        }
        const std::string_view text = text_of(directive);
        add(Piece::Kind::code, static_cast<std::size_t>(text.data() - rest_.data()));
        add(kind, text.size());
        if (line) {
            pieces_.pop_back();
            const auto name = std::ranges::find(directive, TokenKind::literal, &Token::kind);
            file_ = name == directive.end() ? file_ : name->text;
            line_ = *line - 1;
            if (rest_.starts_with('\n')) {
                rest_.remove_prefix(1);
                ++line_;
            }
        }
    }

    void add(Piece::Kind kind, std::size_t length) {
        const std::string_view text = rest_.substr(0, length);
        pieces_.push_back({kind, text, file_, line_});
        line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
        rest_.remove_prefix(length);
    }

    std::string_view rest_;
    std::string_view file_;
    std::size_t line_ = 1;
    std::vector<Piece> pieces_;
};

} // namespace

std::span<const Token> directive_at(std::span<const Token> tokens, std::size_t first) {
    const std::span<const Token> rest = tokens.subspan(first);
    return {rest.begin(), std::ranges::find_if(rest.subspan(1), &Token::starts_line)};
}

std::string_view name_of_directive(std::span<const Token> directive) {
    return directive.size() > 1 ? directive[1].text : "";
}

std::string_view text_of(std::span<const Token> tokens) {
    return spanning(tokens.front().text, tokens.back().text);
}

std::optional<std::size_t> line_set_by(std::span<const Token> directive) {
    // A preprocessor's own output leaves out the word "line".
    const std::size_t place = name_of_directive(directive) == "line" ? 2 : 1;
    const std::string_view digits = place < directive.size() ? directive[place].text : "";
    std::uint32_t line = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), line);
    return line == 0 ? std::nullopt : std::optional<std::size_t>(line);
}

std::vector<Piece> split_into_pieces(std::string_view text) {
    return Splitter(text).split();
}

} // namespace gx::compiler
