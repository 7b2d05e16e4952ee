#pragma once

#include <cstddef>
#include <cstdint>

namespace gx::transfer {

/// A memcpy that bypasses the caches, so that it need not first read the lines that it overwrites.
void copy_streaming(void* to, const void* from, std::uint64_t bytes) noexcept;

/// A memcpy on several threads.
void copy_together(void* to, const void* from, std::uint64_t bytes) noexcept;

} // namespace gx::transfer
