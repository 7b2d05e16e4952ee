#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace gx {

/// An address, which concat() writes as 0x7f3c00000000.
struct Hex {
    std::uint64_t value;
};

/// A size, which concat() writes as "132 bytes" or "1.5 GiB".
struct ByteSize {
    std::uint64_t value;
};

void append_text(std::string& text, std::string_view part);
void append_text(std::string& text, Hex address);
void append_text(std::string& text, ByteSize size);
void append_text(std::string& text, double number);
void append_text(std::string& text, std::int64_t number);
void append_text(std::string& text, std::uint64_t number);

template <class Part>
void append_part(std::string& text, const Part& part) {
    if constexpr (std::is_same_v<Part, char>) {
        text += part;
    } else if constexpr (std::is_integral_v<Part> && std::is_signed_v<Part>) {
        append_text(text, static_cast<std::int64_t>(part));
    } else if constexpr (std::is_integral_v<Part>) {
        append_text(text, static_cast<std::uint64_t>(part));
    } else {
        append_text(text, part);
    }
}

/// Joins strings, characters and numbers, whatever the host's locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (append_part(text, parts), ...);
    return text;
}

/// Joins the items of a range with `separator` between them.
template <class Range>
std::string join(const Range& items, std::string_view separator) {
    std::string text;
    std::string_view before;
    for (const auto& item : items) {
        text += before;
        append_part(text, item);
        before = separator;
    }
    return text;
}

/// Returns `text` with whatever is not valid UTF-8 replaced by U+FFFD.
std::string to_valid_utf8(std::string_view text);

bool is_valid_utf8(std::string_view text);

} // namespace gx
