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
    bool is_relocatable = false;             ///< Implied by any use of the device runtime.
    bool is_as_written = false;              ///< Host code is an error, and is not set aside.
    bool is_to_be_saved = false; ///< Its kernels will be looked up with no compiler at hand.
    bool is_own_code = false;    ///< gx wrote it, so it has no host code and needs no types.
};

} // namespace gx::compiler
