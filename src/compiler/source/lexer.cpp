#include "compiler/source/lexer.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace gx::compiler {
namespace {

constexpr std::size_t longest_raw_delimiter = 16;

/// Those that would be misread as their first character. Longer ones come first.
constexpr std::array<std::string_view, 10> long_marks{"<<<", "...", "::", "->", "##",
                                                      "<<",  "<=",  ">=", "==", "!="};

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           is_digit(letter) || letter == '_' || letter == '$' || (letter & 0x80) != 0;
}

} // namespace

Token Lexer::next() {
    skip_blanks();
    const std::string_view before = rest_;
    const TokenKind kind = skip_token();
    const Token token{before.substr(0, before.size() - rest_.size()), kind, is_at_line_start_};
    is_at_line_start_ = false;
    return token;
}

bool Lexer::is_at_header_name() {
    skip_blanks();
    return !is_at_line_start_ && (rest_.starts_with('"') || rest_.starts_with('<'));
}

std::string_view Lexer::header_name() {
    if (!is_at_header_name()) {
        return {};
    }
    const std::size_t end = rest_.find_first_of(rest_.starts_with('"') ? "\"\n" : ">\n", 1);
    const bool is_closed = end != rest_.npos && rest_[end] != '\n';
    const std::string_view name = take(is_closed ? end + 1 : end);
    return is_closed && name.size() > 2 ? name : std::string_view();
}

std::string_view Lexer::take(std::size_t count) {
    const std::string_view text = rest_.substr(0, count);
    rest_.remove_prefix(text.size());
    return text;
}

bool Lexer::accept(std::string_view text) {
    return rest_.starts_with(text) && !take(text.size()).empty();
}

void Lexer::skip_past(std::string_view end) {
    take(rest_.find(end));
    take(end.size());
}

void Lexer::skip_blanks() {
    while (!rest_.empty()) {
        const char letter = rest_.front();
        if (letter == ' ' || (letter >= '\t' && letter <= '\r')) {
            is_at_line_start_ |= letter == '\n';
            take(1);
        } else if (letter == '/' && accept("/*")) {
            skip_past("*/");
        } else if (letter == '/' && accept("//")) {
            skip_line_comment();
        } else if (letter != '\\' || !accept("\\\n")) {
            return;
        }
    }
}

void Lexer::skip_line_comment() {
    while (take(rest_.find('\n')).ends_with('\\')) {
        take(1);
    }
}

void Lexer::skip_literal() {
    const std::string_view quote = take(1);
    while (!rest_.empty() && rest_.front() != '\n' && !accept(quote)) {
        take(rest_.front() == '\\' ? 2 : 1);
    }
}

void Lexer::skip_number() {
    char previous = 0;
    while (!rest_.empty()) {
        const char letter = rest_.front();
        const bool is_sign = (letter == '+' || letter == '-') &&
                             std::string_view("eEpP").find(previous) != std::string_view::npos;
        const bool is_separator = letter == '\'' && rest_.size() > 1 && is_word_letter(rest_[1]);
        if (!is_word_letter(letter) && letter != '.' && !is_sign && !is_separator) {
            return;
        }
        previous = take(1).front();
    }
}

TokenKind Lexer::skip_word() {
    const auto end = std::ranges::find_if_not(rest_, is_word_letter);
    const std::string_view word = take(static_cast<std::size_t>(end - rest_.begin()));
    if (rest_.starts_with('"') && is_one_of(word, "R u8R uR UR LR")) {
        take(1);
        const std::size_t length = rest_.substr(0, longest_raw_delimiter + 1).find('(');
        skip_past(")" + std::string(take(length == rest_.npos ? 0 : length)) + "\"");
        return TokenKind::literal;
    }
    return TokenKind::word;
}

TokenKind Lexer::skip_token() {
    if (rest_.empty()) {
        return TokenKind::end;
    }
    const char first = rest_.front();
    if (first == '"' || first == '\'') {
        skip_literal();
        return TokenKind::literal;
    }
    if (is_digit(first) || (first == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
        skip_number();
        return TokenKind::number;
    }
    if (is_word_letter(first)) {
        return skip_word();
    }
    const auto is_taken = [&](std::string_view mark) { return mark[0] == first && accept(mark); };
    if (std::ranges::none_of(long_marks, is_taken)) {
        take(1);
    }
    return TokenKind::mark;
}

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
        tokens.push_back(token);
    }
    return tokens;
}

std::string_view spanning(std::string_view first, std::string_view last) {
    const char* start = first.data();
    return {start, static_cast<std::size_t>(last.data() - start) + last.size()};
}

bool is_one_of(std::string_view word, std::string_view list) {
    std::size_t place = word.empty() ? list.npos : list.find(word);
    for (; place != list.npos; place = list.find(word, place + 1)) {
        const std::size_t end = place + word.size();
        if ((place == 0 || list[place - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return true;
        }
    }
    return false;
}

std::vector<std::string_view> words_of(std::string_view list) {
    std::vector<std::string_view> words;
    while (!list.empty()) {
        words.push_back(list.substr(0, list.find(' ')));
        list.remove_prefix(std::min(words.back().size() + 1, list.size()));
    }
    return words;
}

} // namespace gx::compiler
