#pragma once

#include "core/device/context.hpp"

namespace gx::core {

/// Links programs, and the device runtime if one needs it, into one that has a single image.
compiler::CompiledCode link_programs(const Context& context,
                                     std::vector<compiler::CompiledCode> parts,
                                     const compiler::CacheSettings& cache);

} // namespace gx::core
