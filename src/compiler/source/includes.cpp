#include "compiler/source/includes.hpp"

#include <algorithm>
#include <string>

namespace gx::compiler {
namespace {

bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || (letter & 0x80) != 0;
}

/// Knows just enough of C++'s tokens to tell a directive from a comment or a string.
class IncludeScanner {
public:
    explicit IncludeScanner(std::string_view text) : rest_(text) {}

    Includes scan() {
        for (skip_blanks(); !rest_.empty(); skip_blanks()) {
            if (accept("#")) {
                skip_blanks();
                if (const std::string_view name = word();
                    name == "include" || name == "include_next") {
                    header_name();
                }
            } else if (accept("//")) {
                skip_past("\n");
            } else if (rest_.front() == '"' || rest_.front() == '\'') {
                skip_literal();
            } else if (is_word_letter(rest_.front())) {
                after_word(word());
            } else {
                take(1);
            }
        }
        return std::move(found_);
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view text = rest_.substr(0, count);
        rest_.remove_prefix(text.size());
        return text;
    }

    bool accept(std::string_view text) {
        return rest_.starts_with(text) && !take(text.size()).empty();
    }

    void skip_past(std::string_view end) {
        take(rest_.find(end));
        take(end.size());
    }

    void skip_blanks() {
        while (true) {
            if (accept("/*")) {
                skip_past("*/");
            } else if (!accept(" ") && !accept("\t") && !accept("\\\n")) {
                return;
            }
        }
    }

    /// A name or a number. A number may hold digit separators, as in 1'000.
    std::string_view word() {
        const bool is_number = !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9';
        const auto end = std::ranges::find_if_not(rest_, [=](char letter) {
            return is_word_letter(letter) || (is_number && letter == '\'');
        });
        return take(static_cast<std::size_t>(end - rest_.begin()));
    }

    void skip_literal() {
        const std::string_view quote = take(1);
        while (!rest_.empty() && rest_.front() != '\n' && !accept(quote)) {
            take(rest_.front() == '\\' ? 2 : 1);
        }
    }

    void after_word(std::string_view name) {
        const bool is_raw_prefix =
            name == "R" || name == "u8R" || name == "uR" || name == "UR" || name == "LR";
        if (is_raw_prefix && accept("\"")) {
            skip_past(")" + std::string(take(rest_.substr(0, 17).find('('))) + "\"");
        } else if (name == "__has_include") {
            skip_blanks();
            if (accept("(")) {
                header_name();
            }
        }
    }

    void header_name() {
        skip_blanks();
        const bool is_quoted = rest_.starts_with('"');
        if (!is_quoted && !rest_.starts_with('<')) {
            found_.has_computed = true;
            return;
        }
        const std::size_t end = rest_.find_first_of(is_quoted ? "\"\n" : ">\n", 1);
        const std::string_view name = take(end == rest_.npos ? end : end + 1);
        if (name.size() > 2 && name.back() == (is_quoted ? '"' : '>')) {
            found_.names.push_back(name);
        }
    }

    std::string_view rest_;
    Includes found_;
};

} // namespace

Includes find_includes(std::string_view text) {
    return IncludeScanner(text).scan();
}

} // namespace gx::compiler
