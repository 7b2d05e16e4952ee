#include "compiler/source/decode.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement_character = 0xFFFD;
constexpr std::string_view end_marks = "\0\x1A"sv;

struct Encoding {
    std::string_view mark;
    std::size_t unit_bytes = 1;
    bool is_big_endian = false;
};

// UTF-32's mark starts with UTF-16's, so it comes first.
constexpr std::array<Encoding, 5> marked_encodings{{
    {"\xEF\xBB\xBF"sv, 1, false},
    {"\xFF\xFE\0\0"sv, 4, false},
    {"\0\0\xFE\xFF"sv, 4, true},
    {"\xFF\xFE"sv, 2, false},
    {"\xFE\xFF"sv, 2, true},
}};

/// Windows-1252 from 0x80 to 0x9F. Elsewhere its bytes are their own code points.
constexpr std::array<char16_t, 32> windows_1252{
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};

/// Code starts with an ASCII character, so without a mark its zero bytes show the encoding.
Encoding detect_encoding(std::string_view bytes) {
    for (const Encoding& encoding : marked_encodings) {
        if (bytes.starts_with(encoding.mark)) {
            return encoding;
        }
    }
    const auto zero_at = [&](std::size_t index) { return bytes[index] == '\0'; };
    if (bytes.size() < 4 || (!zero_at(0) && !zero_at(1))) {
        return {};
    }
    const bool is_32_bit = zero_at(1) && zero_at(2);
    return {{}, is_32_bit ? 4U : 2U, zero_at(0)};
}

void append_code_point(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int followers = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((0xFF80U >> followers) | (code >> (6 * followers)));
    for (int shift = 6 * (followers - 1); shift >= 0; shift -= 6) {
        text += static_cast<char>(0x80 | (code >> shift & 0x3F));
    }
}

std::string from_windows_1252(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        append_code_point(text, code >= 0x80 && code < 0xA0 ? windows_1252[code - 0x80] : code);
    }
    return text;
}

char32_t first_unit(std::string_view bytes, const Encoding& encoding) {
    char32_t unit = 0;
    for (std::size_t index = 0; index < encoding.unit_bytes; ++index) {
        const std::size_t place = encoding.is_big_endian ? index : encoding.unit_bytes - 1 - index;
        unit = unit << 8 | static_cast<unsigned char>(bytes[place]);
    }
    return unit;
}

std::string from_wide_units(std::string_view bytes, const Encoding& encoding) {
    std::string text;
    while (bytes.size() >= encoding.unit_bytes) {
        char32_t code = first_unit(bytes, encoding);
        bytes.remove_prefix(encoding.unit_bytes);
        const char32_t next = bytes.size() < encoding.unit_bytes ? 0 : first_unit(bytes, encoding);
        if (code >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            bytes.remove_prefix(encoding.unit_bytes);
        }
        const bool is_character = code <= 0x10FFFF && code >> 11 != 0xD800 >> 11;
        append_code_point(text, is_character ? code : replacement_character);
    }
    if (bytes.find_first_not_of(end_marks) != bytes.npos) {
        append_code_point(text, replacement_character);
    }
    return text;
}

void unify_line_ends(std::string& text) {
    std::size_t length = std::min(text.find('\r'), text.size());
    for (std::size_t index = length; index < text.size(); ++index) {
        if (text[index] != '\r') {
            text[length++] = text[index];
        } else if (text[index + 1] != '\n') {
            text[length++] = '\n';
        }
    }
    text.resize(length);
}

} // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
    const Encoding encoding = detect_encoding(bytes);
    bytes.remove_prefix(encoding.mark.size());
    std::string text = encoding.unit_bytes > 1 ? from_wide_units(bytes, encoding)
                       : is_valid_utf8(bytes)  ? std::string(bytes)
                                               : from_windows_1252(bytes);
    text.erase(text.find_last_not_of(end_marks) + 1);
    unify_line_ends(text);
    if (const std::size_t zero = text.find('\0'); zero != text.npos) {
        const auto line = std::ranges::count(std::string_view(text).substr(0, zero), '\n') + 1;
        fail(Status::compile, to_valid_utf8(name), " is not text: line ", line,
             " holds a NUL character. If it is source code, save it as UTF-8.");
    }
    return text;
}

} // namespace gx::compiler
