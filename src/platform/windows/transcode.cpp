#include "platform/transcode.hpp"

#include <utf8.h>
#include <windows.h>

#include <algorithm>
#include <cstring>

namespace gx::platform {
namespace {

constexpr char16_t replacement_character = 0xFFFD;

template <class Unit>
std::basic_string<Unit> code_units(std::string_view bytes, bool is_big_endian) {
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), Unit());
    std::memcpy(units.data(), bytes.data(), units.size() * sizeof(Unit));
    if (is_big_endian) {
        for (Unit& unit : units) {
            std::ranges::reverse(reinterpret_cast<char(&)[sizeof(Unit)]>(unit));
        }
    }
    if (bytes.size() % sizeof(Unit) != 0) {
        units += replacement_character;
    }
    return units;
}

std::wstring widen_1252(std::string_view bytes) {
    std::wstring wide(bytes.size(), L'\0');
    const auto length = static_cast<int>(bytes.size());
    MultiByteToWideChar(1252, 0, bytes.data(), length, wide.data(), length);
    return wide;
}

std::string from_utf16(const std::wstring& wide) {
    const auto convert = [&](char* output, std::size_t room) {
        return static_cast<std::size_t>(
            WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), output,
                                static_cast<int>(room), nullptr, nullptr));
    };
    std::string text(convert(nullptr, 0), '\0');
    convert(text.data(), text.size());
    return text;
}

/// Windows has no converter for it.
std::string from_utf32(std::u32string units) {
    const auto is_no_character = [](char32_t code) {
        return code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF);
    };
    std::ranges::replace_if(units, is_no_character, replacement_character);
    return utf8::utf32to8(units);
}

} // namespace

std::string transcode(std::string_view bytes, Encoding from) {
    switch (from) {
    case Encoding::windows_1252: return from_utf16(widen_1252(bytes));
    case Encoding::utf16_le: return from_utf16(code_units<wchar_t>(bytes, false));
    case Encoding::utf16_be: return from_utf16(code_units<wchar_t>(bytes, true));
    default: return from_utf32(code_units<char32_t>(bytes, from == Encoding::utf32_be));
    }
}

} // namespace gx::platform
