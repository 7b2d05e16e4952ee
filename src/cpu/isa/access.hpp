#pragma once

#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"
#include "cpu/machine/block.hpp"

// What the families that touch memory share. in[0] is the address register of their ops.

namespace gx::cpu {

/// Where a warp's access lands, when all of it is in bounds of one region.
struct Spread {
    std::byte* base = nullptr; ///< Null if `place_of` must check the lanes one by one.
    s64 stride = 0;
    const s32* offsets = nullptr; ///< Null if they are all 0.

    /// An inactive lane gets a place that is safe to read.
    std::byte* place(u32 lane) const {
        return base + lane * stride + (offsets != nullptr ? offsets[lane] : 0);
    }
};

void renew_pattern(Warp& warp, const Op& op);

/// Checks all lanes at once.
inline Spread locate(Warp& warp, const Op& op, u32 size, Access access) {
    if (op.renews_pattern) {
        renew_pattern(warp, op);
    }
    const AddressPattern& pattern = warp.pattern(op);
    const u64 sum = pattern.origin + op.immediate;
    const u64 address = op.window + (op.in[0].wide ? sum : static_cast<u32>(sum));
    const bool is_local = window::holds(window::local, address);
    const Region region = is_local
                              ? Region{window::local, warp.frame().stack_top, warp.stack(0), true}
                              : warp.block().memory().region_at(address, op.cache_line);
    if (!region.holds(address + pattern.lowest, pattern.highest - pattern.lowest + size) ||
        ((address | pattern.differences) & (size - 1)) != 0 ||
        (access == Access::write && !region.is_writable)) {
        return {};
    }
    return {region.data + (address - region.begin),
            pattern.stride + (is_local ? warp.stack_pitch() : 0),
            pattern.is_regular ? nullptr : pattern.offsets.data()};
}

u64 address_of(const Warp& warp, const Op& op, u32 lane);

inline std::byte* place_of(Warp& warp, const Op& op, u32 lane, u32 size, Access access) {
    return warp.block().memory().resolve(warp, lane, address_of(warp, op, lane), size, size,
                                         access);
}

/// Calls `visit` with each active lane and its bytes.
template <class Visit>
void for_each_place(Warp& warp, const Op& op, u32 size, Access access, const Visit& visit) {
    const Spread spread = locate(warp, op, size, access);
    for (const u32 lane : Lanes(warp.active())) {
        visit(lane,
              spread.base != nullptr ? spread.place(lane) : place_of(warp, op, lane, size, access));
    }
}

/// Takes the memory order and scope.
MemoryTraits accept_ordering(Decoder& d);

/// `traits` gets the rest from `type`.
Op& emit_access(Emitter& e, Handler run, const Address& address, Role role, Type type,
                MemoryTraits traits);

/// A thread that does this to shared state may be waiting for another. See Warp::note_polling.
constexpr int cost_of_polling = 4096;

} // namespace gx::cpu
