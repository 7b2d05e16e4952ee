#include "compiler/source/decode.hpp"

#include "base/error.hpp"
#include "platform/transcode.hpp"

#include <algorithm>
#include <optional>

namespace gx::compiler {
namespace {

using namespace std::string_view_literals;
using platform::Encoding;

constexpr std::string_view utf8_mark = "\uFEFF";
constexpr std::string_view end_marks = "\0\x1A"sv;

/// Wide text starts with a byte-order mark, or with an ASCII character and so with zero bytes.
std::optional<Encoding> wide_encoding_of(std::string_view bytes) {
    const auto is_zero_at = [&](std::size_t index) {
        return bytes.size() >= 4 && bytes[index] == '\0';
    };
    const bool is_big_endian = bytes.starts_with("\xFE\xFF") || is_zero_at(0);
    const bool is_little_endian = bytes.starts_with("\xFF\xFE") || is_zero_at(1);
    if (is_big_endian) {
        return is_zero_at(0) && is_zero_at(1) ? Encoding::utf32_be : Encoding::utf16_be;
    }
    if (is_little_endian) {
        return is_zero_at(2) && is_zero_at(3) ? Encoding::utf32_le : Encoding::utf16_le;
    }
    return std::nullopt;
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

/// In Shift-JIS, GBK and Big5, a character's second byte may be that of a backslash. At the end of
/// a // comment, it would make the next line a part of the comment.
void disarm_comment_ends(std::string& text) {
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = std::string_view(text).substr(start, end - start);
        const std::size_t last = line.find_last_not_of(" \t");
        if (line.find("//") != line.npos && line[last] == '\\' && (line[last - 1] & 0x80) != 0) {
            text[start + last] = '?';
        }
    }
}

std::string to_utf8_lines(std::string_view bytes) {
    const std::optional<Encoding> wide = wide_encoding_of(bytes);
    if (bytes.starts_with(utf8_mark)) {
        bytes.remove_prefix(utf8_mark.size());
    }
    if (wide && bytes.size() % 2 != 0 && end_marks.find(bytes.back()) != end_marks.npos) {
        // Appending to a file with a tool that knows only bytes leaves half a unit.
        bytes.remove_suffix(1);
    }
    const bool is_utf8 = !wide && is_valid_utf8(bytes);
    std::string text = is_utf8 ? std::string(bytes)
                               : platform::transcode(bytes, wide.value_or(Encoding::windows_1252));
    if (text.starts_with(utf8_mark)) {
        text.erase(0, utf8_mark.size());
    }
    unify_line_ends(text);
    if (!is_utf8 && !wide) {
        disarm_comment_ends(text);
    }
    return text;
}

} // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
    std::string text = to_utf8_lines(bytes);
    text.erase(text.find_last_not_of(end_marks) + 1);
    if (const std::size_t zero = text.find('\0'); zero != text.npos) {
        const auto line = std::ranges::count(std::string_view(text).substr(0, zero), '\n') + 1;
        fail(Status::compile, to_valid_utf8(name), " is not text: line ", line,
             " holds a NUL character. If it is source code, save it as UTF-8.");
    }
    return text;
}

} // namespace gx::compiler
