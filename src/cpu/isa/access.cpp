#include "cpu/isa/access.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace access {

/// Fills in the offsets, given that of the first active lane. Returns whether none is past `last`.
template <class Pointer>
bool spread_lanes(const Warp& warp, const Op& op, u32 size, u32 first, u32 last, Spread& spread) {
    const Pointer* const addresses = warp.lanes<Pointer>(op.in[0]);
    const Pointer origin = addresses[warp.first_lane()];
    const Mask active = warp.active();
    u32 overflow = 0;
    u32 highest = 0;
    u32 differences = 0;
    u32 gaps = 0;
    GX_INDEPENDENT_LANES
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const Pointer offset = addresses[lane] - origin + first;
        const u32 filter = lane_filter<u32>(active, lane);
        const u32 difference = (static_cast<u32>(offset) - first) & filter;
        overflow |= static_cast<u32>(u64{offset} >> 32) & filter;
        spread.offsets[lane] = first + difference;
        highest = std::max(highest, first + difference);
        differences |= difference;
        gaps |= difference ^ lane * size;
    }
    spread.pattern = differences == 0 ? Spread::Pattern::uniform
                     : gaps == 0      ? Spread::Pattern::consecutive
                                      : Spread::Pattern::scattered;
    return (overflow | (differences & (size - 1))) == 0 && highest <= last;
}

bool locate_lanes(Warp& warp, const Op& op, u32 size, Access access, Spread& spread) {
    const u64 address = address_of(warp, op, warp.first_lane());
    const bool is_local = window::holds(window::local, address);
    const Region region = is_local
                              ? Region{window::local, warp.frame().stack_top, warp.stack(0), true}
                              : warp.block().memory().region_at(address, op.cache_line);
    if (!region.holds(address, size) || (address & (size - 1)) != 0 ||
        (access == Access::write && !region.is_writable)) {
        return false;
    }
    // Offsets have 32 bits, so only part of a huge region is in reach.
    constexpr u64 reach = u64{1} << 30;
    const auto first = static_cast<u32>(std::min(address - region.begin, reach));
    const auto last =
        static_cast<u32>(first + std::min(region.begin + region.size - size - address, reach));
    spread.base = region.data + (address - region.begin - first);
    if (op.in[0].bank == Bank::constant || op.in[0].bank == Bank::block) {
        spread.pattern = Spread::Pattern::uniform;
        spread.offsets.fill(first);
    } else if (!(op.in[0].wide ? spread_lanes<u64>(warp, op, size, first, last, spread)
                               : spread_lanes<u32>(warp, op, size, first, last, spread))) {
        return false;
    }
    if (is_local) {
        spread.pattern = Spread::Pattern::scattered;
        const u32 pitch = warp.stack_pitch();
        for (u32 lane = 0; lane < warp_size; ++lane) {
            spread.offsets[lane] += lane * pitch;
        }
    }
    return true;
}

} // namespace access
} // namespace

bool locate(Warp& warp, const Op& op, u32 size, Access access, Spread& spread) {
    return accelerated<access::locate_lanes>()(warp, op, size, access, spread);
}

u64 address_of(const Warp& warp, const Op& op, u32 lane) {
    if (op.in[0].wide) {
        return op.window + op.immediate + warp.lanes<u64>(op.in[0])[lane];
    }
    return op.window + static_cast<u32>(op.immediate + warp.lanes<u32>(op.in[0])[lane]);
}

bool accept_ordering(Decoder& d) {
    d.accept({"cta", "gpu", "sys"});
    d.accept("mmio");
    return !d.accept("weak") && d.accept({"volatile", "relaxed", "acquire", "release", "acq_rel"});
}

Op& emit_access(Emitter& e, Handler run, const Address& address) {
    Op& op = e.emit(run, {address.base});
    op.immediate = address.offset;
    op.window = address.window;
    return op;
}

Space take_space(Decoder& d) {
    static constexpr Space spaces[] = {Space::global, Space::constant, Space::local, Space::shared,
                                       Space::shared, Space::param,    Space::param, Space::param};
    const std::optional<u32> index = d.accept({"global", "const", "local", "shared", "shared::cta",
                                               "param", "param::entry", "param::func"});
    return index ? spaces[*index] : Space::generic;
}

u64 window_of(const Decoder& d, Space space) {
    switch (space) {
    case Space::shared: return window::shared;
    case Space::local: return window::local;
    case Space::param: return d.syntax().is_entry ? window::parameters : window::local;
    default: return 0;
    }
}

} // namespace gx::cpu
