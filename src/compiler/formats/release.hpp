#pragma once

#include "compiler/formats/compiled_code.hpp"

namespace gx::compiler {

/// The CUDA release whose compiler made the image, as 13040 for 13.4. 0 if it does not tell.
int release_of(const Image& image);

/// "13.4"
std::string release_name(int release);

} // namespace gx::compiler
