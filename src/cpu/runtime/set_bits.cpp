#include "cpu/runtime/set_bits.hpp"

#include <algorithm>
#include <cstring>

namespace gx::cpu {

SetBits::SetBits(Storage& memory) : memory_(memory.data()), map_(memory.size()) {
    // Poison commits the memory, so the middle of a huge allocation goes without, and passes as
    // set.
    constexpr std::size_t end_bytes = 128 << 20;
    memory.poison(end_bytes);
    map_.clear();
}

u64 SetBits::unset_in(const std::byte* place, u32 bytes) const {
    constexpr u64 word = 4;
    if (are_all_set()) {
        return 0;
    }
    const auto is_as_it_was = [&](u64 offset) {
        return *at(memory_ + offset) != std::byte{0} || memory_[offset] == Storage::poison_byte;
    };
    u64 unset = 0;
    for (u32 index = 0; index < bytes; ++index) {
        const u64 end = std::min<u64>((static_cast<u64>(place + index - memory_) / word + 1) * word,
                                      map_.size());
        bool is_untouched = true;
        for (u64 offset = end - std::min(end, word); offset < end; ++offset) {
            is_untouched = is_untouched && is_as_it_was(offset);
        }
        unset |= is_untouched ? std::to_integer<u64>(~*at(place + index)) << 8 * index : 0;
    }
    return unset;
}

void SetBits::set(const std::byte* place, u64 bytes) {
    if (bytes == map_.size()) {
        are_all_set_ = true;
    } else if (!are_all_set()) {
        std::memset(at(place), 0xFF, bytes);
    }
}

void SetBits::copy(const std::byte* place, const SetBits& other, const std::byte* source,
                   u64 bytes) {
    if (other.are_all_set()) {
        set(place, bytes);
    } else {
        keep_map();
        std::memmove(at(place), other.at(source), bytes);
    }
}

void SetBits::keep_map() {
    const std::lock_guard lock(mutex_);
    if (are_all_set_) {
        std::memset(map_.data(), 0xFF, map_.size());
        are_all_set_ = false;
    }
}

} // namespace gx::cpu
