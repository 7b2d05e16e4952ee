#pragma once

namespace gx::core {

/// NVTX ranges, which cost next to nothing unless a profiler is attached.
void push_range(const char* name);
void pop_range();

} // namespace gx::core
