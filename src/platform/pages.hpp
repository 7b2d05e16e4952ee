#pragma once

#include <cstddef>
#include <cstdint>

namespace gx::platform {

/// Fresh pages, which take no memory until they are touched. Null if there is no room.
void* map_pages(std::size_t bytes) noexcept;

void unmap_pages(void* pages, std::size_t bytes) noexcept;

/// Gives back the memory, but keeps the addresses from being reused. They must not be touched.
void discard_pages(void* pages, std::size_t bytes) noexcept;

/// Whether the address is set aside in this process, but cannot be read.
bool is_only_reserved(const void* address) noexcept;

std::uint64_t physical_memory_bytes() noexcept;

} // namespace gx::platform
