#include "names.hpp"

#include "files.hpp"

#include <algorithm>
#include <sstream>

namespace gx::command {
namespace {

// Free Pascal tells identifiers apart by 127 characters, and Delphi reads lines of up to 1023.
constexpr std::size_t longest_identifier = 100;
constexpr std::size_t longest_comment = 400;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_alphanumeric(char c) {
    return is_digit(c) || is_lower(c) || is_upper(c);
}

bool is_word_character(char c) {
    return is_alphanumeric(c) || c == '_';
}

std::string loosely(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, '_');
    return letters;
}

} // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && text.size() <= longest_identifier && !is_digit(text.front()) &&
           std::ranges::all_of(text, is_word_character);
}

bool is_dotted_name(std::string_view text) {
    for (std::size_t dot = 0; (dot = text.find('.')) != text.npos; text.remove_prefix(dot + 1)) {
        if (!is_identifier(text.substr(0, dot))) {
            return false;
        }
    }
    return is_identifier(text);
}

bool is_symbol(std::string_view text) {
    const auto is_allowed = [](char c) { return is_word_character(c) || c == '$' || c == '%'; };
    return !text.empty() && std::ranges::all_of(text, is_allowed);
}

std::string pascal_case(std::string_view text) {
    std::string name;
    bool starts_word = true;
    for (const char c : text) {
        if (is_alphanumeric(c)) {
            name += starts_word && is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
        }
        starts_word = !is_alphanumeric(c);
    }
    if (name.empty() || is_digit(name.front())) {
        name.insert(0, "Item");
    }
    constexpr std::size_t room_for_additions = 20;
    return name.substr(0, longest_identifier - room_for_additions);
}

std::string snake_case(std::string_view text) {
    std::string name;
    bool starts_word = false;
    for (const char c : text) {
        if (is_word_character(c)) {
            name += starts_word && !name.empty() ? "_" : "";
            name += c;
        }
        starts_word = !is_word_character(c);
    }
    // C++ keeps names with a leading underscore for itself, and mangled ones have that.
    return is_identifier(name) && !name.starts_with('_') ? name : pascal_case(text);
}

std::string class_name_for(const std::string& file) {
    const std::u8string stem = path_of(file).stem().u8string();
    return pascal_case(std::string(stem.begin(), stem.end()) + " module");
}

std::string unqualified(std::string_view type) {
    std::string kept;
    for (const char c : type) {
        kept += c;
        if (!kept.ends_with("::")) {
            continue;
        }
        kept.resize(kept.size() - 2);
        for (int depth = 0; !kept.empty(); kept.pop_back()) {
            if (kept.back() == '>' || kept.back() == ')') {
                ++depth;
            } else if (depth > 0) {
                depth -= kept.back() == '<' || kept.back() == '(' ? 1 : 0;
            } else if (!is_word_character(kept.back())) {
                break;
            }
        }
    }
    return kept;
}

bool has_word(std::string_view list, std::string_view word) {
    return list.find(" " + std::string(word) + " ") != list.npos;
}

std::string lower_case(std::string_view text) {
    std::string lower;
    for (const char c : text) {
        lower += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (shown.ends_with('\xC2') && byte < 0xA0) {
            shown.back() = '?'; // U+0080 to U+009F are control characters too.
        } else {
            shown += byte < ' ' || byte == 0x7F ? '?' : c;
        }
    }
    return shown;
}

std::string comment_text(std::string_view text) {
    std::string line;
    for (const char c : text.substr(0, longest_comment)) {
        line += c >= ' ' && c <= '~' ? c : '?';
    }
    return text.size() > longest_comment ? line + "..." : line;
}

Scope::Scope(bool ignores_case, std::string_view reserved) : ignores_case_(ignores_case) {
    std::istringstream words{std::string(reserved)};
    for (std::string word; words >> word;) {
        claim(word);
    }
}

bool Scope::claim(std::string_view name) {
    seen_loosely_.insert(loosely(name));
    return is_identifier(name) &&
           taken_.insert(ignores_case_ ? lower_case(name) : std::string(name)).second;
}

std::string Scope::invent(const std::string& identifier) {
    std::string name = identifier;
    unsigned& number = last_numbers_.try_emplace(loosely(identifier), 1).first->second;
    while (seen_loosely_.contains(loosely(name))) {
        name = identifier + "_" + std::to_string(++number);
    }
    claim(name);
    return name;
}

} // namespace gx::command
