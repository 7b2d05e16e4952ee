#pragma once

#include "base/function_ref.hpp"

#include <cstdint>

namespace gx::transfer {

/// 0 restores the default: GX_COPY_THREADS, else what suits the machine.
void set_copy_threads(unsigned count) noexcept;

/// How many threads, the caller's among them, are worth waking to move `bytes`.
unsigned copy_threads_for(std::uint64_t bytes);

/// Calls `work` over and over, on that many threads, until it returns false on this one. After each
/// turn here it calls `lead`. It returns early now and then, so that other copies get threads too.
void work_for_a_spell(unsigned threads, FunctionRef<bool()> work, FunctionRef<void()> lead);

/// Wakes the threads for work that is about to come.
void rouse_copy_threads(unsigned threads);

} // namespace gx::transfer
