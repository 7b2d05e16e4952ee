#pragma once

#include "compiler/nvrtc/jit_link.hpp"

// A driver runs the cubins of any compiler of its own major version. But it neither compiles nor
// links code from a later minor version than its own.

namespace gx::core {

/// Whether the image is PTX that only the toolkit's linker can turn into a cubin for this driver.
bool is_too_new_to_compile(const compiler::Image& image, compiler::Target target);

/// What to add to the driver's refusal of code that is newer than it is. Otherwise empty.
std::string newer_code_advice(std::span<const compiler::LinkItem> items, compiler::Target target);

/// Links, if it can, what the driver refused for being too new.
std::optional<compiler::Image> link_newer_code(std::span<const compiler::LinkItem> items,
                                               compiler::Target target);

} // namespace gx::core
