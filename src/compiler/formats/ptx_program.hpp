#pragma once

#include "compiler/formats/compiled_code.hpp"

namespace gx::compiler {

/// A program whose one image is `text`, with what PTX tells of its signatures and of what it must
/// be linked with.
CompiledCode program_from_ptx(std::string text);

} // namespace gx::compiler
