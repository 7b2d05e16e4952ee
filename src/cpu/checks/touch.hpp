#pragma once

#include "cpu/checks/grid_checker.hpp"
#include "cpu/isa/access.hpp"

namespace gx::cpu {

enum class Home : u8 { parameters, local, shared, global };

/// Where an access lands, for those of its lanes that stay within one kind of memory, and within
/// one allocation.
struct Touch {
    Home home = Home::parameters;
    Mask lanes = 0;
    u32 size = 0; ///< For each lane.
    Spread spread;
    std::byte* begin = nullptr; ///< Around all the lanes' bytes, except in local memory.
    std::byte* end = nullptr;
    WatchedMemory* memory = nullptr; ///< For global memory.
};

using Touches = std::span<const Touch>;

/// Finds where ops are about to go. A result lasts until the next is asked for.
class TouchFinder {
public:
    TouchFinder(GridChecker& grid, Block& block) : grid_(grid), block_(block) {}

    /// For a load, a store or an atomic. Gives nothing if it has to be found lane by lane, which
    /// throws at a bad address.
    Touches of_access(Warp& warp, const Op& op);
    Touches lane_by_lane(Warp& warp, const Op& op);

    Touches of_surface(const Warp& warp, const Op& op);
    Touches of_fetch(Warp& warp, const Op& op);
    Touches of_bytes(const Op& op, u32 lane, std::byte* place, u32 size);

private:
    using Places = std::array<std::byte*, warp_size>;

    /// Returns false if the memory has been freed meanwhile.
    bool find_home(Touch& touch, const Op& op, const std::byte* place);

    /// Adds to the first `count` touches, and returns the new count.
    u32 add_groups(u32 count, const Op& op, const Places& places, Mask lanes, u32 size);

    GridChecker& grid_;
    Block& block_;
    std::array<Touch, warp_size> touches_;
    std::array<s32, warp_size> offsets_{};
    std::array<WatchedMemory*, 64> cache_{}; ///< By the op's cache line.
};

} // namespace gx::cpu
