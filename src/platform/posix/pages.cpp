#include "platform/pages.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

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

bool is_only_reserved(const void* address) noexcept {
    const auto page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    auto* const page =
        reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(address) & ~(page_size - 1));
    if (msync(page, 1, MS_ASYNC) != 0) {
        return false;
    }
    // The kernel reads a signal set before it looks at `how`, so this changes nothing, and says
    // without a fault whether the page can be read.
    constexpr int no_such_action = -1;
    return syscall(SYS_rt_sigprocmask, no_such_action, page, nullptr, sizeof(std::uint64_t)) != 0 &&
           errno == EFAULT;
}

std::uint64_t physical_memory_bytes() noexcept {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
           static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

} // namespace gx::platform
