#pragma once

#include <cstddef>
#include <cstdint>

namespace gx::transfer {

/// A memcpy that bypasses the caches, so that it need not first read the lines that it overwrites.
void copy_streaming(void* to, const void* from, std::uint64_t bytes) noexcept;

using HostCopier = void (*)(void* to, const void* from, std::uint64_t bytes) noexcept;

/// How to fill the slots of an upload. Once memory sets the pace, it pays to leave them in the
/// shared cache for the device to read.
HostCopier copier_for_upload(std::uint64_t bytes);

/// A memcpy on several threads.
void copy_together(void* to, const void* from, std::uint64_t bytes) noexcept;

} // namespace gx::transfer
