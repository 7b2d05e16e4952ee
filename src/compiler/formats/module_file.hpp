#pragma once

#include "compiler/formats/compiled_code.hpp"

// The .gxm format, which docs/module-format.md lays out.

namespace gx::compiler {

constexpr std::string_view module_file_magic = "\x89GXM\r\n\x1A\n";

/// Throws Status::compile, with a bare reason, for a file that is damaged or too new.
CompiledCode read_module_file(std::string_view bytes);

/// Puts the header, with its checksum, before a run of sections.
std::string seal_module_file(std::string_view sections);

} // namespace gx::compiler
