#pragma once

#include <cstddef>
#include <cstdint>

namespace gx::transfer {

/// A memcpy that bypasses the caches, so that it need not first read the lines that it overwrites.
void copy_streaming(void* to, const void* from, std::uint64_t bytes) noexcept;

using HostCopier = void (*)(void* to, const void* from, std::uint64_t bytes) noexcept;

/// The fastest way to fill the slots of an upload of that size.
HostCopier copier_for_upload(std::uint64_t bytes);

} // namespace gx::transfer
