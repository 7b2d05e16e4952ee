#pragma once

#include <string>
#include <string_view>

namespace gx::platform {

enum class Encoding { windows_1252, utf16_le, utf16_be, utf32_le, utf32_be };

/// `bytes` as UTF-8, by the system's converter. What is not a character becomes U+FFFD.
std::string transcode(std::string_view bytes, Encoding from);

} // namespace gx::platform
