#pragma once

#include "core/device/context.hpp"

namespace gx::core {

/// A launch of one of gx's own kernels, whose arguments need no checks.
struct OwnLaunch {
    CUfunction function;
    unsigned blocks;
    unsigned threads;
    void** parameters;
    unsigned shared_bytes = 0;
};

/// Queues or records it. `uses` must hold all the memory that it touches.
void queue_own_kernel(const WorkTarget& target, const OwnLaunch& launch, const KeepAlive& uses);

} // namespace gx::core
