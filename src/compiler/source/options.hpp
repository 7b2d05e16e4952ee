#pragma once

#include "compiler/source/source.hpp"

#include <vector>

namespace gx::compiler {

struct Options {
    std::vector<std::string> flags;   ///< For NVRTC, as they are.
    std::vector<std::string> defines; ///< "NAME" or "NAME=value".
    std::vector<platform::Path> include_folders;
    std::vector<Source> headers;
    std::vector<std::string> instantiations; ///< Template kernels, such as "scale<float>".
    bool is_relocatable = false;             ///< Implied by a child launch.
};

} // namespace gx::compiler
