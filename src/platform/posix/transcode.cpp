#include "platform/transcode.hpp"

#include "base/error.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>

namespace gx::platform {
namespace {

struct Charset {
    const char* name;
    std::size_t unit_bytes;
};

constexpr std::array<Charset, 5> charsets{
    {{"CP1252", 1}, {"UTF-16LE", 2}, {"UTF-16BE", 2}, {"UTF-32LE", 4}, {"UTF-32BE", 4}}};

} // namespace

std::string transcode(std::string_view bytes, Encoding from) {
    constexpr std::string_view replacement = "\uFFFD";
    const Charset& charset = charsets.at(static_cast<std::size_t>(from));
    std::string text(bytes.size() * replacement.size(), '\0');
    iconv_t converter = iconv_open("UTF-8", charset.name);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        fail(Status::unavailable, "This system's iconv cannot read ", charset.name,
             ". Save the text as UTF-8.");
    }
    char* input = const_cast<char*>(bytes.data());
    char* output = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    while (unread != 0 && iconv(converter, &input, &unread, &output, &room) == SIZE_MAX) {
        const std::size_t skipped = std::min(charset.unit_bytes, unread);
        input += skipped;
        unread -= skipped;
        output += replacement.copy(output, room);
        room -= replacement.size();
    }
    iconv_close(converter);
    text.resize(text.size() - room);
    return text;
}

} // namespace gx::platform
