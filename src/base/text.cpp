#include "base/text.hpp"

#include <array>
#include <charconv>

namespace gx {
namespace {

template <class... Arguments>
void append_number(std::string& text, Arguments... arguments) {
    std::array<char, 32> digits{};
    const auto result = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...);
    text.append(digits.data(), result.ptr);
}

/// The length of the UTF-8 sequence that starts `text`, or 0 if it is malformed.
std::size_t sequence_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || text.size() < length) {
        return 0;
    }
    std::uint32_t code_point = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xC0) != 0x80) {
            return 0;
        }
        code_point = code_point << 6 | (next & 0x3F);
    }
    constexpr std::array<std::uint32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    return code_point < smallest[length] || code_point > 0x10FFFF || is_surrogate ? 0 : length;
}

} // namespace

void append_text(std::string& text, std::string_view part) {
    text += part;
}

void append_text(std::string& text, Hex address) {
    text += "0x";
    append_number(text, address.value, 16);
}

void append_text(std::string& text, ByteSize size) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    if (size.value < 16 * mebibyte) {
        append_number(text, size.value);
        text += size.value == 1 ? " byte" : " bytes";
        return;
    }
    const bool is_large = size.value >= 1024 * mebibyte;
    const double unit = is_large ? 1024.0 * mebibyte : mebibyte;
    append_number(text, static_cast<double>(size.value) / unit, std::chars_format::fixed, 1);
    text += is_large ? " GiB" : " MiB";
}

void append_text(std::string& text, double number) {
    append_number(text, number);
}

void append_text(std::string& text, std::int64_t number) {
    append_number(text, number);
}

void append_text(std::string& text, std::uint64_t number) {
    append_number(text, number);
}

std::string to_valid_utf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        valid += length == 0 ? "\xEF\xBF\xBD" : text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return valid;
}

bool is_valid_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        if (length == 0) {
            return false;
        }
        text.remove_prefix(length);
    }
    return true;
}

} // namespace gx
