#pragma once

#include "core/context.hpp"

namespace gx::core {

/// Links programs, and the device runtime if one needs it, into one that has a single image.
compiler::Program link_programs(const Context& context, std::vector<compiler::Program> parts,
                                const compiler::CacheSettings& cache);

} // namespace gx::core
