#include "platform/pages.hpp"

#include <windows.h>

namespace gx::platform {

void* map_pages(std::size_t bytes) noexcept {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* pages, std::size_t /*bytes*/) noexcept {
    VirtualFree(pages, 0, MEM_RELEASE);
}

void discard_pages(void* pages, std::size_t bytes) noexcept {
    VirtualFree(pages, bytes, MEM_DECOMMIT);
}

bool is_only_reserved(const void* address) noexcept {
    MEMORY_BASIC_INFORMATION region{};
    return VirtualQuery(address, &region, sizeof region) != 0 &&
           (region.State == MEM_RESERVE ||
            (region.State == MEM_COMMIT && region.Protect == PAGE_NOACCESS));
}

std::uint64_t physical_memory_bytes() noexcept {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

} // namespace gx::platform
