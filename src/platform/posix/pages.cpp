#include "platform/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace gx::platform {

void* map_pages(std::size_t bytes) noexcept {
    void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? nullptr : pages;
}

void unmap_pages(void* pages, std::size_t bytes) noexcept {
    munmap(pages, bytes);
}

void discard_pages(void* pages, std::size_t bytes) noexcept {
    madvise(pages, bytes, MADV_DONTNEED);
}

std::uint64_t physical_memory_bytes() noexcept {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
           static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

} // namespace gx::platform
