#include "cpu/isa/access.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace access {

template <class Pointer>
bool find_regular_pattern(const Pointer* addresses, AddressPattern& pattern) {
    const auto stride = static_cast<s32>(addresses[1] - addresses[0]);
    Pointer expected = addresses[0];
    Pointer gaps = 0;
    GX_INDEPENDENT_LANES
    for (u32 lane = 0; lane < warp_size; ++lane) {
        gaps |= addresses[lane] ^ expected;
        expected += static_cast<Pointer>(stride);
    }
    pattern.stride = stride;
    pattern.lowest = std::min<s64>(pattern.stride * (warp_size - 1), 0);
    pattern.highest = std::max<s64>(pattern.stride * (warp_size - 1), 0);
    pattern.differences = static_cast<u64>(stride);
    return gaps == 0;
}

template <class Pointer>
void find_scattered_pattern(const Pointer* addresses, Mask active, AddressPattern& pattern) {
    const auto origin = static_cast<Pointer>(pattern.origin);
    u32 overflow = 0;
    s32 lowest = 0;
    s32 highest = 0;
    s32 differences = 0;
    GX_INDEPENDENT_LANES
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const Pointer difference = addresses[lane] - origin;
        const u32 filter = lane_filter<u32>(active, lane);
        const auto offset = static_cast<s32>(static_cast<u32>(difference) & filter);
        overflow |= static_cast<u32>(u64{difference + 0x80000000} >> 32) & filter;
        pattern.offsets[lane] = offset;
        lowest = std::min(lowest, offset);
        highest = std::max(highest, offset);
        differences |= offset;
    }
    pattern.stride = 0;
    pattern.lowest = lowest;
    pattern.highest = overflow == 0 ? highest : s64{1} << 62;
    pattern.differences = static_cast<u64>(differences);
}

template <class Pointer>
void find_pattern(Warp& warp, const Op& op) {
    const Pointer* const addresses = warp.lanes<Pointer>(op.in[0]);
    AddressPattern& pattern = warp.pattern(op);
    pattern.origin = addresses[warp.first_lane()];
    const bool is_uniform = op.in[0].bank == Bank::parameter || op.in[0].bank == Bank::block;
    pattern.is_regular =
        (warp.active() == all_lanes || is_uniform) && find_regular_pattern(addresses, pattern);
    if (!pattern.is_regular) {
        find_scattered_pattern(addresses, warp.active(), pattern);
    }
}

} // namespace access
} // namespace

void renew_pattern(Warp& warp, const Op& op) {
    (op.in[0].wide ? accelerated<access::find_pattern<u64>>()
                   : accelerated<access::find_pattern<u32>>())(warp, op);
}

u64 address_of(const Warp& warp, const Op& op, u32 lane) {
    if (op.in[0].wide) {
        return op.window + op.immediate + warp.lanes<u64>(op.in[0])[lane];
    }
    return op.window + static_cast<u32>(op.immediate + warp.lanes<u32>(op.in[0])[lane]);
}

MemoryTraits accept_ordering(Decoder& d) {
    d.accept("mmio");
    const u32 ordering =
        d.accept({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"}).value_or(0);
    MemoryTraits traits{};
    traits.ordering = static_cast<Ordering>(ordering);
    traits.is_block_scoped = d.accept({"cta", "gpu", "sys"}) == 0U;
    return traits;
}

Op& emit_access(Emitter& e, Handler run, const Address& address, Role role, Type type,
                MemoryTraits traits) {
    Op& op = e.emit(run, {address.base});
    op.role = role;
    op.memory = traits;
    op.memory.size = static_cast<u8>(ptx::size_of(type));
    op.memory.is_signed = ptx::is_signed(type);
    op.memory.is_float = ptx::is_float(type);
    op.immediate = address.offset;
    op.window = address.window;
    op.pattern = 0;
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
