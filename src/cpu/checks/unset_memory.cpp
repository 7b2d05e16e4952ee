#include "cpu/checks/unset_memory.hpp"

#include <cstring>

namespace gx::cpu {
namespace {
namespace maps {

constexpr std::byte set{0xFF};

bool is_all_set(const std::byte* map, std::size_t size) {
    std::byte all = set;
    for (std::size_t index = 0; index < size; ++index) {
        all &= map[index];
    }
    return all == set;
}

/// Calls `visit` with a type, and how many of it make up an access of `size` bytes.
template <class Visit>
auto by_words(u32 size, const Visit& visit) {
    switch (size) {
    case 4: return visit(u32{}, std::integral_constant<u32, 1>());
    case 8: return visit(u64{}, std::integral_constant<u32, 1>());
    case 16: return visit(u64{}, std::integral_constant<u32, 2>());
    default: return visit(u8{}, size);
    }
}

} // namespace maps
} // namespace

UnsetMemory::UnsetMemory(Block& block)
    : block_(block), shared_map_(block.memory().shared().size()),
      stacks_map_(block.all_stack_bytes()) {}

void UnsetMemory::start_block() {
    std::memset(shared_map_.data(), 0, shared_map_.size());
    if (!stored_.empty()) {
        stored_.clear();
    }
}

std::byte* UnsetMemory::map_at(const Touch& touch, const std::byte* place) const {
    switch (touch.home) {
    case Home::local: return stacks_map_.data() + (place - block_.stacks());
    case Home::shared: return shared_map_.data() + (place - block_.memory().shared().data());
    case Home::global: {
        const SetBits* const bits = touch.memory->allocation->set_bits.get();
        return bits != nullptr && !bits->are_all_set() ? bits->at(place) : nullptr;
    }
    default: return nullptr;
    }
}

bool UnsetMemory::is_surely_set(const Touch& touch) const {
    constexpr s64 short_span = 256;
    const Spread map{map_at(touch, touch.spread.base), touch.spread.stride, touch.spread.offsets};
    if (map.base == nullptr) {
        return true;
    }
    const s64 span = touch.end - touch.begin;
    if (touch.home != Home::local && span <= short_span &&
        maps::is_all_set(map.base + (touch.begin - touch.spread.base), static_cast<u64>(span))) {
        return true;
    }
    return maps::by_words(touch.size, [&]<class Unit>(Unit unset, auto count) {
        for (const u32 lane : Lanes(touch.lanes)) {
            for (u32 index = 0; index < count; ++index) {
                Unit bits = 0;
                std::memcpy(&bits, map.place(lane) + index * sizeof bits, sizeof bits);
                unset |= static_cast<Unit>(~bits);
            }
        }
        return unset == 0;
    });
}

void UnsetMemory::mark_set(const Touch& touch) {
    const Spread map{map_at(touch, touch.spread.base), touch.spread.stride, touch.spread.offsets};
    if (map.base == nullptr) {
        return;
    }
    if (touch.lanes == all_lanes && map.offsets == nullptr && map.stride == touch.size) {
        std::memset(map.base, 0xFF, std::size_t{touch.size} * warp_size);
        return;
    }
    maps::by_words(touch.size, [&](auto unit, auto count) {
        for (const u32 lane : Lanes(touch.lanes)) {
            std::memset(map.place(lane), 0xFF, sizeof unit * count);
        }
    });
}

Unset UnsetMemory::get(const Touch& touch, const std::byte* place, u32 bytes,
                       const Op& reader) const {
    const std::byte* const map = map_at(touch, place);
    if (map == nullptr || maps::is_all_set(map, bytes)) {
        return {};
    }
    if (touch.home == Home::global) {
        const u64 bits = touch.memory->allocation->set_bits->unset_in(place, bytes);
        return {bits, &reader, place, Unset::Cause::global_memory};
    }
    u64 set_bits = ~u64{0};
    std::memcpy(&set_bits, map, bytes);
    const auto stored = stored_.find(place);
    const auto cause =
        touch.home == Home::shared ? Unset::Cause::shared_memory : Unset::Cause::local_memory;
    Unset value = stored != stored_.end() ? stored->second : Unset{0, &reader, place, cause};
    value.bits = ~set_bits;
    return value;
}

void UnsetMemory::put(const Touch& touch, const std::byte* place, u32 bytes, const Unset& value) {
    if (touch.home != Home::global) {
        stored_.insert_or_assign(place, value);
    } else if (SetBits* const bits = touch.memory->allocation->set_bits.get()) {
        bits->keep_map();
    }
    if (std::byte* const map = map_at(touch, place)) {
        const u64 set_bits = ~value.bits;
        std::memcpy(map, &set_bits, bytes);
    }
}

std::byte* UnsetMemory::stack_map(const Warp& warp, u32 lane) const {
    return stacks_map_.data() + (warp.stack(lane) - block_.stacks());
}

void UnsetMemory::mark_stack(const Warp& warp, Mask lanes, u32 offset, u32 size, bool is_set) {
    for (const u32 lane : Lanes(size != 0 ? lanes : 0)) {
        std::memset(stack_map(warp, lane) + offset, is_set ? 0xFF : 0, size);
    }
}

void UnsetMemory::copy_stack(const Warp& warp, Mask lanes, u32 to, u32 from, u32 size) {
    for (const u32 lane : Lanes(lanes)) {
        std::byte* const map = stack_map(warp, lane);
        std::memcpy(map + to, map + from, size);
        for (u32 index = 0; index < size && !stored_.empty(); ++index) {
            if (map[from + index] == maps::set) {
                continue;
            }
            const auto stored = stored_.find(warp.stack(lane) + from + index);
            if (stored != stored_.end()) {
                stored_.insert_or_assign(warp.stack(lane) + to + index, Unset(stored->second));
            } else {
                stored_.erase(warp.stack(lane) + to + index);
            }
        }
    }
}

} // namespace gx::cpu
