#include "cpu/runtime/registry.hpp"

// Objects are destroyed outside the lock, because some remove handles of their own.

namespace gx::cpu {

u64 Registry::insert(Entry entry) {
    const std::lock_guard lock(mutex_);
    entries_.emplace(next_, std::move(entry));
    return next_++;
}

std::shared_ptr<void> Registry::look_up(u64 handle, const void* type) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found != entries_.end() && found->second.type == type ? found->second.object : nullptr;
}

void Registry::remove(u64 handle) noexcept {
    decltype(entries_)::node_type removed;
    const std::lock_guard lock(mutex_);
    removed = entries_.extract(handle);
}

void Registry::remove_all(int device) noexcept {
    decltype(entries_) removed;
    const std::lock_guard lock(mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end();) {
        const auto current = entry++;
        if (current->second.device == device) {
            removed.insert(entries_.extract(current));
        }
    }
}

} // namespace gx::cpu
