#pragma once

#include "cpu/runtime/limits.hpp"
#include "cpu/runtime/storage.hpp"

#include <atomic>
#include <mutex>

namespace gx::cpu {

/// Which bits of an allocation have been given a value: a map as large as it, with 1 for those.
///
/// The host and other libraries write memory unseen. So a bit counts as unset only while the word
/// around it still holds the poison that fresh memory is filled with.
class SetBits {
public:
    /// Poisons the memory, all of which is unset.
    explicit SetBits(Storage& memory);

    /// If so, the map is not kept up.
    bool are_all_set() const { return are_all_set_.load(std::memory_order_acquire); }

    /// The map's byte for the memory at `place`.
    std::byte* at(const std::byte* place) const { return map_.data() + (place - memory_); }

    /// The unset bits of a value of up to 8 bytes.
    u64 unset_in(const std::byte* place, u32 bytes) const;

    void set(const std::byte* place, u64 bytes);

    /// Gives the bytes at `place` the state of those at `source`, which lie in `other`.
    void copy(const std::byte* place, const SetBits& other, const std::byte* source, u64 bytes);

    /// Call it before marking anything as unset in the map.
    void keep_map();

private:
    const std::byte* memory_;
    Storage map_;
    std::atomic<bool> are_all_set_ = false;
    std::mutex mutex_;
};

} // namespace gx::cpu
