#pragma once

#include <span>
#include <string_view>

// The files of kernels/ and their PTX, which tools/embed_kernels.py puts into the library.

namespace gx::algorithms {

/// A long text comes as several parts of one name, in order. A table ends with an empty part.
struct EmbeddedPart {
    std::string_view name;
    std::string_view text;
};

std::span<const EmbeddedPart> kernel_sources();

/// What goes before any one of the kernels. Both are empty if the build had no NVRTC.
std::span<const EmbeddedPart> precompiled_preamble();
std::span<const EmbeddedPart> precompiled_kernels();

} // namespace gx::algorithms
