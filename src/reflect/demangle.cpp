#include "reflect/demangle.hpp"

#include "base/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>

namespace gx::reflect {
namespace {

/// The library refuses a longer symbol, to spare its stack.
constexpr std::size_t longest_symbol = 1024;

/// The library has no limit of its own, and each reference to an earlier part can double a name.
constexpr std::uint64_t most_demangled_bytes = 1 << 24;

/// How much of `symbol` the library can be given. What "S1_" or "T_" refers to is complete when it
/// is first used, and so is no longer than all that comes before.
std::size_t affordable_length(std::string_view symbol) {
    symbol = symbol.substr(0, longest_symbol);
    std::map<std::string_view, std::uint64_t> part_bounds;
    std::uint64_t bound = 0;
    for (std::size_t place = 0; place < symbol.size(); ++place) {
        const std::string_view rest = symbol.substr(place);
        const std::size_t end = rest.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1);
        if ((rest[0] == 'S' || rest[0] == 'T') && end < 4 && rest[end] == '_') {
            const std::string_view part = rest.substr(0, rest[0] == 'T' ? 1 : end);
            bound += part_bounds.try_emplace(part, bound).first->second;
        }
        bound += rest.starts_with("Dp") || rest.starts_with("sp") ? bound : 1;
        if (bound > most_demangled_bytes) {
            return place;
        }
    }
    return symbol.size();
}

std::optional<std::string> demangled_text(std::string_view symbol) {
    int status = 0;
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, &status), std::free);
    if (status == -1) {
        throw std::bad_alloc();
    }
    return text ? std::optional<std::string>(text.get()) : std::nullopt;
}

bool is_name_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

/// The parts of `text` between those of its separators that no bracket encloses.
std::vector<std::string> split_outermost(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts(1);
    std::string open;
    for (const char letter : text) {
        if (open.empty() && separators.find(letter) != separators.npos) {
            parts.emplace_back();
        }
        parts.back() += letter;
        if (letter == '(' || letter == '<') {
            open += letter;
        } else if (letter == '>' && open.ends_with('<')) {
            open.pop_back();
        } else if (letter == ')') {
            open.resize(open.find('(') == open.npos ? 0 : open.rfind('('));
        }
    }
    return parts;
}

/// Turns the library's way of writing into that of source code: "float const*" into "const float*",
/// "4u" into "4", and "&(f(int))" into "&f". Unnamed namespaces go.
class Respeller {
public:
    explicit Respeller(std::string_view text) : rest_(text) {}

    std::string respell() {
        while (!rest_.empty()) {
            if (!skip_noise() && !move_qualifier() && !simplify_value()) {
                copy_letter();
            }
        }
        return std::move(text_);
    }

private:
    bool accept(std::string_view start) {
        const bool is_there = rest_.starts_with(start);
        rest_.remove_prefix(is_there ? start.size() : 0);
        return is_there;
    }

    bool skip_from(std::string_view start, std::string_view end) {
        if (!rest_.starts_with(start)) {
            return false;
        }
        rest_.remove_prefix(std::min(rest_.find(end), rest_.size()));
        accept(end);
        return true;
    }

    bool starts_item() const { return text_.size() == item_starts_.back(); }

    bool skip_noise() {
        if (skip_from("{unnamed type", "}")) {
            text_ += "(unnamed)";
            return true;
        }
        if (rest_.starts_with(" >") || rest_.starts_with(" [")) {
            return accept(" ");
        }
        const bool starts_word = text_.empty() || !is_name_letter(text_.back());
        return accept("(anonymous namespace)::") || skip_from("[abi:", "]") ||
               (starts_word && skip_from("_INTERNAL_", "::")) ||
               (text_.ends_with('*') && accept(" restrict"));
    }

    bool move_qualifier() {
        constexpr std::array<std::string_view, 3> qualifiers{" const volatile", " const",
                                                             " volatile"};
        for (const std::string_view qualifier : qualifiers) {
            const bool is_whole =
                rest_.size() == qualifier.size() ||
                (rest_.size() > qualifier.size() && !is_name_letter(rest_[qualifier.size()]));
            if (is_whole && !text_.ends_with('*') && !text_.ends_with(')') && accept(qualifier)) {
                text_.insert(item_starts_.back(), concat(qualifier.substr(1), ' '));
                return true;
            }
        }
        return false;
    }

    bool simplify_value() {
        if (!starts_item()) {
            return false;
        }
        if (accept("&(")) {
            text_ += '&';
            addresses_.push_back(item_starts_.size());
            return true;
        }
        const std::size_t digits = rest_.find_first_not_of("-0123456789");
        if (digits != 0 && digits != rest_.npos) {
            text_ += rest_.substr(0, digits);
            rest_.remove_prefix(std::min(rest_.find_first_not_of("ul", digits), rest_.size()));
            return true;
        }
        return skip_cast();
    }

    /// Only an enumerator needs its type: "(Mode)1" stays, where "(short)1" and "(int*)0" do not.
    bool skip_cast() {
        constexpr std::array<std::string_view, 11> types{
            "char",    "signed char", "unsigned char", "short",    "unsigned short",   "wchar_t",
            "char8_t", "char16_t",    "char32_t",      "__int128", "unsigned __int128"};
        if (!rest_.starts_with('(')) {
            return false;
        }
        const std::string start(
            split_outermost(rest_.substr(0, longest_symbol), "-0123456789").front());
        const bool is_null = start.find('*') != start.npos && start.ends_with(')') &&
                             rest_.substr(start.size()).starts_with('0') &&
                             split_outermost(start, "(").size() == 2;
        const auto is_cast_to = [&](std::string_view type) {
            return accept(concat('(', type, ')'));
        };
        return is_null ? accept(start) : std::ranges::any_of(types, is_cast_to);
    }

    void copy_letter() {
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        text_ += letter;
        if (letter == '<' || letter == '(') {
            item_starts_.push_back(text_.size());
            openings_.push_back(text_.size() - 1);
        } else if (letter == ',' && accept(" ")) {
            text_ += ' ';
            item_starts_.back() = text_.size();
        } else if ((letter == '>' || letter == ')') && !openings_.empty()) {
            item_starts_.pop_back();
            const bool ends_address =
                !addresses_.empty() && addresses_.back() == item_starts_.size();
            if (letter == ')' && ends_address && accept(")")) {
                text_.resize(openings_.back());
                addresses_.pop_back();
            }
            openings_.pop_back();
        }
    }

    std::string_view rest_;
    std::string text_;
    std::vector<std::size_t> item_starts_{0}; ///< Of the argument or parameter, in each open list.
    std::vector<std::size_t> openings_;
    std::vector<std::size_t> addresses_; ///< The depths at which a function's address is open.
};

/// `text` is "result name(parameters)", of which only the name is always there.
Demangled split_declaration(std::string text) {
    Demangled result;
    if (const std::string list = split_outermost(text, "(").back();
        list.starts_with('(') && list.ends_with(')') && list != "(unnamed)") {
        text.resize(text.size() - list.size());
        result.parameters.emplace();
        for (const std::string& part : split_outermost(list.substr(1, list.size() - 2), ",")) {
            if (!part.empty()) {
                result.parameters->push_back(part.starts_with(", ") ? part.substr(2) : part);
            }
        }
        text = text.ends_with('>') ? split_outermost(text, " ").back() : text;
    }
    result.name = to_valid_utf8(text.starts_with(' ') ? text.substr(1) : text);
    return result;
}

} // namespace

Demangled demangle(std::string_view symbol) {
    const std::size_t length = symbol.starts_with("_Z") ? affordable_length(symbol) : 0;
    // A symbol that is cut among its parameters still has its name.
    const std::size_t shortest = length == symbol.size() ? length : 3;
    for (std::size_t end = length; end != 0 && end >= shortest; --end) {
        const bool splits_template = symbol.substr(end).starts_with('I');
        if (const auto text =
                splits_template ? std::nullopt : demangled_text(symbol.substr(0, end))) {
            Demangled result = split_declaration(Respeller(*text).respell());
            return {std::move(result.name),
                    end == symbol.size() ? std::move(result.parameters) : std::nullopt};
        }
    }
    return {std::string(symbol), std::nullopt};
}

} // namespace gx::reflect
