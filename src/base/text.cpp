#include "base/text.hpp"

#include <utf8.h>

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
    return utf8::replace_invalid(text);
}

bool is_valid_utf8(std::string_view text) {
    return utf8::is_valid(text);
}

} // namespace gx
