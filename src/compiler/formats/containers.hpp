#pragma once

#include <string_view>
#include <vector>

// Files that wrap device code. The driver opens them; gx checks that they lie within their length.
// Each function throws Status::compile if they do not.

namespace gx::compiler {

constexpr std::string_view fatbin_magic = "\x50\xED\x55\xBA";
constexpr std::string_view archive_magic = "!<arch>\n";

/// A 64-bit Windows object file starts with its machine type.
constexpr std::string_view coff_magic = "\x64\x86";

/// The cubins in a fatbin that are not compressed.
std::vector<std::string_view> read_fatbin(std::string_view bytes);

/// An ELF or COFF object file.
void check_object(std::string_view bytes);

/// A static library, and the ELF objects in it.
void check_archive(std::string_view bytes);

} // namespace gx::compiler
