#include "cpu/checks/touch.hpp"

#include "cpu/isa/geometry.hpp"
#include "cpu/isa/sampler.hpp"

namespace gx::cpu {
namespace {

bool lies_in(const std::byte* place, const std::byte* start, u64 size) {
    return reinterpret_cast<u64>(place) - reinterpret_cast<u64>(start) < size;
}

u32 size_of_access(const Op& op) {
    return u32{op.memory.size} * op.count;
}

Access access_of(const Op& op) {
    return op.role == Role::load ? Access::read : Access::write;
}

} // namespace

bool TouchFinder::find_home(Touch& touch, const Op& op, const std::byte* place) {
    const std::vector<std::byte>& parameters = block_.launch().parameters;
    WatchedMemory*& cached = cache_[op.cache_line % cache_.size()];
    touch.memory = nullptr;
    if (block_.memory().is_shared(place)) {
        touch.home = Home::shared;
    } else if (lies_in(place, block_.stacks(), block_.all_stack_bytes())) {
        touch.home = Home::local;
    } else if (lies_in(place, parameters.data(), parameters.size())) {
        touch.home = Home::parameters;
    } else {
        if (cached == nullptr ||
            !lies_in(place, cached->allocation->data(), cached->allocation->size)) {
            cached = grid_.memory_at(place);
        }
        touch.home = Home::global;
        touch.memory = cached;
        return cached != nullptr;
    }
    return true;
}

Touches TouchFinder::of_access(Warp& warp, const Op& op) {
    Touch& touch = touches_[0];
    touch.size = size_of_access(op);
    touch.spread = locate(warp, op, touch.size, access_of(op));
    if (touch.spread.base == nullptr || !find_home(touch, op, touch.spread.base)) {
        return {};
    }
    const AddressPattern& pattern = warp.pattern(op);
    touch.lanes = warp.active();
    touch.begin = touch.spread.base + pattern.lowest;
    touch.end = touch.spread.base + pattern.highest + touch.size;
    return {&touch, 1};
}

Touches TouchFinder::lane_by_lane(Warp& warp, const Op& op) {
    Places places{};
    for (const u32 lane : Lanes(warp.active())) {
        places[lane] = place_of(warp, op, lane, size_of_access(op), access_of(op));
    }
    return {touches_.data(), add_groups(0, op, places, warp.active(), size_of_access(op))};
}

Touches TouchFinder::of_surface(const Warp& warp, const Op& op) {
    Places places{};
    Mask lanes = 0;
    for (const u32 lane : Lanes(warp.active())) {
        places[lane] = reinterpret_cast<std::byte*>(warp.lanes<u64>(op.in[0])[lane]);
        lanes |= places[lane] != nullptr ? lane_bit(lane) : 0;
    }
    return {touches_.data(), add_groups(0, op, places, lanes, size_of_access(op))};
}

/// Of the texels that a filter blends, only the nearest is sure to count.
Touches TouchFinder::of_fetch(Warp& warp, const Op& op) {
    const auto lookup = std::bit_cast<Lookup>(op.immediate);
    const std::array<const u32*, 3> at = {warp.lanes<u32>(op.in[1]), warp.lanes<u32>(op.in[2]),
                                          warp.lanes<u32>(op.in[3])};
    u32 count = 0;
    for_each_object<Texture>(warp, op, [&](const Texture& texture, Mask users) {
        if (!texture.levels.empty()) {
            return;
        }
        const std::array<s64, warp_size> texels = nearest_texels(texture, lookup, at);
        Places places{};
        for (const u32 lane : Lanes(users)) {
            users &= texels[lane] < 0 ? ~lane_bit(lane) : all_lanes;
            places[lane] = texture.image.place.row(0, 0) + std::max<s64>(texels[lane], 0);
        }
        count = add_groups(count, op, places, users, texture.image.texel_size());
    });
    return {touches_.data(), count};
}

Touches TouchFinder::of_bytes(const Op& op, u32 lane, std::byte* place, u32 size) {
    Places places{};
    places[lane] = place;
    return {touches_.data(), add_groups(0, op, places, lane_bit(lane), size)};
}

u32 TouchFinder::add_groups(u32 count, const Op& op, const Places& places, Mask lanes, u32 size) {
    constexpr u64 reach = u64{1} << 30;
    while (lanes != 0) {
        std::byte* const first = places[*Lanes(lanes)];
        Touch& touch = touches_[count];
        touch = {.size = size, .spread = {first, 0, offsets_.data()}, .begin = first, .end = first};
        const bool is_live = find_home(touch, op, first);
        for (const u32 lane : Lanes(lanes)) {
            std::byte* const place = places[lane];
            const u64 distance = reinterpret_cast<u64>(place) - reinterpret_cast<u64>(first);
            const Allocation* const allocation =
                touch.memory != nullptr ? touch.memory->allocation.get() : nullptr;
            const bool is_beside =
                allocation != nullptr
                    ? lies_in(place, allocation->data(), allocation->size)
                    : touch.home == Home::shared && block_.memory().is_shared(place);
            if (distance == 0 || (is_beside && distance + reach < 2 * reach)) {
                offsets_[lane] = static_cast<s32>(distance);
                touch.lanes |= lane_bit(lane);
                touch.begin = std::min(touch.begin, place);
                touch.end = std::max(touch.end, place + size);
            }
        }
        lanes &= ~touch.lanes;
        count += is_live ? 1 : 0;
    }
    return count;
}

} // namespace gx::cpu
