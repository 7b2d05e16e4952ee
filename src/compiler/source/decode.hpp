#pragma once

#include <string>
#include <string_view>

namespace gx::compiler {

/// Text as an editor saved it, as UTF-8 with "\n" line ends and no mark at either end. Takes UTF-8,
/// UTF-16 and UTF-32 in either byte order, and Windows-1252, which any other code page is read as.
/// Throws Status::compile, naming `name`, for bytes that are not text.
std::string decode_text(std::string_view bytes, std::string_view name);

} // namespace gx::compiler
