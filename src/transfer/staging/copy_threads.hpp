#pragma once

#include "base/function_ref.hpp"

#include <cstdint>

namespace gx::transfer {

/// More threads would only contend for memory. This also bounds the pinned memory that they need.
constexpr unsigned most_copy_threads = 12;

/// 0 restores the default: GX_COPY_THREADS, else what suits the machine.
void set_copy_threads(unsigned count) noexcept;

/// How many threads, the caller's among them, are worth waking to move `bytes`.
unsigned copy_threads_for(std::uint64_t bytes);

/// As ForkJoinPool::run, on threads that no kernel of the CPU device can keep busy.
void work_together(unsigned threads, FunctionRef<void(bool is_caller)> work);

} // namespace gx::transfer
