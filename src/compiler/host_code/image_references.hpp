#pragma once

#include "compiler/host_code/used_names.hpp"

namespace gx::compiler {

/// The templates texture<> and surface<> that CUDA 12 dropped, with their functions, if the code
/// uses them. Each such variable holds an object, and then what reflect::ImageReference reads.
std::string image_references_for(const UsedNames& used);

} // namespace gx::compiler
