#pragma once

#include "core/device/context.hpp"

#include <span>

namespace gx::core {

/// Queues or records the writing of `count` copies of `pattern`, which is read before this returns.
void queue_fill(const WorkTarget& target, CUdeviceptr to, std::span<const std::byte> pattern,
                std::uint64_t count);

} // namespace gx::core
