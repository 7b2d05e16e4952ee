#include "core/device/address_map.hpp"

#include <mutex>

namespace gx::core {

// Entries that leave the map are destroyed after the lock is released, since that calls the driver.

void AddressMap::insert(Region region, const void* owner) {
    Entry entry{region.size, region.kind, owner};
    if (region.kind == Kind::allocation) {
        entry.kept = std::move(region.resource);
    } else {
        entry.known = region.resource;
    }
    const std::scoped_lock guard(lock_);
    entries_.insert_or_assign(region.base, std::move(entry));
}

const AddressMap::Entries::value_type* AddressMap::entry_at(CUdeviceptr address) const noexcept {
    const auto after = entries_.upper_bound(address);
    if (after == entries_.begin()) {
        return nullptr;
    }
    const auto& nearest = *std::prev(after);
    return address - nearest.first <= nearest.second.size ? &nearest : nullptr;
}

std::optional<AddressMap::Region> AddressMap::find(CUdeviceptr address) const {
    const std::scoped_lock guard(lock_);
    const auto* const found = entry_at(address);
    auto resource = found != nullptr ? found->second.resource() : nullptr;
    if (!resource) {
        return std::nullopt;
    }
    return Region{found->first, found->second.size, found->second.kind, std::move(resource)};
}

bool AddressMap::hold(CUdeviceptr address, std::uint64_t bytes, KeepAlive& keep_alive) const {
    std::unique_lock guard(lock_);
    const auto* const found = entry_at(address);
    if (found == nullptr || bytes > found->second.size - (address - found->first)) {
        return false;
    }
    auto resource = found->second.resource();
    const bool is_leased = found->second.kind != Kind::allocation;
    guard.unlock();
    if (!resource || (is_leased && !resource->is_usable())) {
        return false;
    }
    keep_alive.add(std::move(resource));
    return true;
}

AddressMap::Entries::node_type AddressMap::extract(Entries::iterator entry) noexcept {
    freed_[free_count_++ % freed_.size()] = {entry->first, entry->second.size};
    return entries_.extract(entry);
}

std::shared_ptr<const Resource> AddressMap::take_allocation(CUdeviceptr address) {
    const std::scoped_lock guard(lock_);
    const auto found = entries_.find(address);
    if (found == entries_.end() || found->second.kind != Kind::allocation) {
        return nullptr;
    }
    if (Entry& entry = found->second; entry.loans != 0) {
        entry.kind = Kind::lent;
        entry.owner = nullptr;
        entry.known = entry.kept;
        return std::move(entry.kept);
    }
    return std::move(extract(found).mapped().kept);
}

AddressMap::Entries::iterator AddressMap::allocation_at(CUdeviceptr address) noexcept {
    const auto* const found = entry_at(address);
    const bool is_one =
        found != nullptr && address - found->first < found->second.size &&
        (found->second.kind == Kind::allocation || found->second.kind == Kind::lent);
    return is_one ? entries_.find(found->first) : entries_.end();
}

void AddressMap::begin_loan(CUdeviceptr address) noexcept {
    const std::scoped_lock guard(lock_);
    if (const auto found = allocation_at(address); found != entries_.end()) {
        ++found->second.loans;
    }
}

void AddressMap::end_loan(CUdeviceptr address) noexcept {
    const std::scoped_lock guard(lock_);
    const auto found = allocation_at(address);
    if (found != entries_.end() && --found->second.loans == 0 && found->second.kind == Kind::lent) {
        extract(found);
    }
}

void AddressMap::erase(CUdeviceptr base, const void* owner) noexcept {
    Entries::node_type taken;
    const std::scoped_lock guard(lock_);
    const auto found = entries_.find(base);
    if (found != entries_.end() && found->second.owner == owner) {
        taken = extract(found);
    }
}

void AddressMap::erase_all(const void* owner) noexcept {
    Entries taken;
    const std::scoped_lock guard(lock_);
    for (auto next = entries_.begin(); next != entries_.end();) {
        const auto entry = next++;
        if (entry->second.owner == owner) {
            taken.insert(extract(entry));
        }
    }
}

bool AddressMap::was_freed(CUdeviceptr address) const noexcept {
    const std::scoped_lock guard(lock_);
    return std::ranges::any_of(
        freed_, [&](const Freed& freed) { return address - freed.base < freed.size; });
}

AddressMap::Usage AddressMap::usage(const void* owner) const noexcept {
    Usage usage;
    const std::scoped_lock guard(lock_);
    for (const auto& [base, entry] : entries_) {
        if (entry.owner == owner) {
            usage.bytes += entry.size;
            ++usage.allocations;
        }
    }
    return usage;
}

} // namespace gx::core
