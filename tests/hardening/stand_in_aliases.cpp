#include "stand_in_aliases.hpp"

#include "base/immortal.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace gx::test {
namespace {

/// With a byte to spare, so that no alias starts where another ends. 0 if there is no room.
CUdeviceptr map_view(std::size_t bytes, int access, int file) {
    const int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void* const view = mmap(nullptr, bytes + 1, access, flags, file, 0);
    return view == MAP_FAILED ? 0 : reinterpret_cast<CUdeviceptr>(view);
}

void unmap_view(CUdeviceptr view, std::size_t bytes) {
    munmap(reinterpret_cast<void*>(view), bytes + 1);
}

} // namespace

void Aliases::add_registered(CUdeviceptr host, std::size_t bytes) {
    const Alias alias{map_view(bytes, PROT_NONE, -1), host, bytes};
    const std::scoped_lock lock(mutex_);
    by_shown_[alias.shown] = alias;
}

std::optional<Alias> Aliases::add_managed(std::size_t bytes) {
    const int file = memfd_create("managed", MFD_CLOEXEC);
    if (ftruncate(file, static_cast<off_t>(bytes)) != 0) {
        close(file);
        return std::nullopt;
    }
    const Alias alias{map_view(bytes, PROT_NONE, file),
                      map_view(bytes, PROT_READ | PROT_WRITE, file), bytes, true};
    close(file);
    const std::scoped_lock lock(mutex_);
    guard(alias);
    return by_shown_[alias.shown] = alias;
}

void Aliases::remove(const Alias& alias) {
    const std::scoped_lock lock(mutex_);
    by_shown_.erase(alias.shown);
    unmap_view(alias.shown, alias.bytes);
    if (alias.is_managed) {
        unmap_view(alias.actual, alias.bytes);
    }
}

std::optional<Alias> Aliases::showing(CUdeviceptr shown) {
    const std::scoped_lock lock(mutex_);
    auto after = by_shown_.upper_bound(shown);
    if (after == by_shown_.begin()) {
        return std::nullopt;
    }
    const Alias& alias = (--after)->second;
    return shown - alias.shown <= alias.bytes ? std::optional(alias) : std::nullopt;
}

std::optional<Alias> Aliases::of_registered(CUdeviceptr host) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [shown, alias] : by_shown_) {
        if (!alias.is_managed && host - alias.actual < alias.bytes) {
            return alias;
        }
    }
    return std::nullopt;
}

void Aliases::count_kernels(int change) {
    const std::scoped_lock lock(mutex_);
    kernels_ += change;
    for (const auto& [shown, alias] : by_shown_) {
        guard(alias);
    }
}

void Aliases::guard(const Alias& alias) const {
    if (alias.is_managed) {
        mprotect(reinterpret_cast<void*>(alias.shown), alias.bytes,
                 kernels_ == 0 ? PROT_READ | PROT_WRITE : PROT_NONE);
    }
}

Aliases& aliases() {
    return immortal<Aliases>();
}

} // namespace gx::test
