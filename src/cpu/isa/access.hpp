#pragma once

#include "cpu/isa/families.hpp"
#include "cpu/isa/lanewise.hpp"
#include "cpu/machine/block.hpp"

// What the families that touch memory share. in[0] is the address register of their ops.

namespace gx::cpu {

/// Where a warp's access lands, when all of it is in bounds of one region.
struct Spread {
    enum class Pattern : u8 { uniform, consecutive, scattered };

    Pattern pattern;
    std::byte* base;

    /// An inactive lane has an offset that is safe to read at.
    alignas(32) std::array<u32, warp_size> offsets;
};

/// Checks all lanes at once. If it returns false, `place_of` must check them one by one.
bool locate(Warp& warp, const Op& op, u32 size, Access access, Spread& spread);

u64 address_of(const Warp& warp, const Op& op, u32 lane);

inline std::byte* place_of(Warp& warp, const Op& op, u32 lane, u32 size, Access access) {
    return warp.block().memory().resolve(warp, lane, address_of(warp, op, lane), size, size,
                                         access);
}

/// Calls `visit` with each active lane and its bytes.
template <class Visit>
void for_each_place(Warp& warp, const Op& op, u32 size, Access access, const Visit& visit) {
    Spread spread;
    const bool is_located = locate(warp, op, size, access, spread);
    for (const u32 lane : Lanes(warp.active())) {
        visit(lane, is_located ? spread.base + spread.offsets[lane]
                               : place_of(warp, op, lane, size, access));
    }
}

/// Takes the memory order and scope. Returns whether other threads are meant to see the access.
bool accept_ordering(Decoder& d);

Op& emit_access(Emitter& e, Handler run, const Address& address);

/// A thread that does this to shared state may be waiting for another. See Warp::note_polling.
constexpr int cost_of_polling = 4096;

} // namespace gx::cpu
