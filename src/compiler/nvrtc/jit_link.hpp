#pragma once

#include "compiler/formats/compiled_code.hpp"

#include <optional>
#include <span>

namespace gx::compiler {

struct LinkItem {
    const std::string& name;
    const Image& image;
};

/// Links into a cubin with the toolkit's nvJitLink, which unlike the driver's linker takes code of
/// a later release than the driver's. Gives nothing if there is no nvJitLink of `release` or later
/// where NVRTC is looked for. Throws Status::compile, with the linker's log.
std::optional<Image> link_with_toolkit(std::span<const LinkItem> items, int architecture,
                                       int release);

} // namespace gx::compiler
