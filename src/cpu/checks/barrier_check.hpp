#pragma once

#include "cpu/checks/grid_checker.hpp"
#include "cpu/machine/block.hpp"

namespace gx::cpu {

/// Reports barriers and warp masks that one block misuses.
///
/// A thread may exit before a barrier, or while a mask names it. It may not go round the barrier
/// and carry on with the code after it, though on a GPU that looks the same.
class BarrierCheck {
public:
    BarrierCheck(const GridChecker& grid, Block& block);

    void start_block();

    /// Call these before the op runs.
    void note_step(const Warp& warp, const Op& op);
    void arrive(const Warp& warp, const Op& op);
    void offer(const Warp& warp, const Op& op);

    /// The active lanes have met those in their masks.
    void meet(const Warp& warp, const Op& op);
    void release(u32 barrier);

private:
    /// The first thread to come to a barrier since it last let threads go.
    struct Arrival {
        const Op* op = nullptr;
        const Op* in_kernel = nullptr; ///< The same, or the call that led to it.
        u32 thread = 0;
        u32 count = 0;
    };

    /// A store or a branch, which shows where lanes have been.
    struct Step {
        const Op* op = nullptr;
        Mask lanes = 0;
    };

    struct WarpState {
        std::array<Step, 4> latest_steps; ///< By the kernel's own code, since the last barrier.
        u32 next_step = 0;
        std::array<const Op*, warp_size> collectives{}; ///< Where lanes wait for others.
    };

    /// A step by some of `lanes` that comes after `op` in the kernel, and never before it.
    std::optional<Step> find_bypass(u32 warp, Mask lanes, const Op& op);
    bool may_be_merged(const Op& store, const Op& barrier);
    bool leads_to(const Op& from, const Op& to);
    std::string name_of(u32 thread) const;

    const GridChecker& grid_;
    Block& block_;
    std::array<Arrival, limits::barriers> arrivals_;
    std::vector<WarpState> warps_;
    std::map<const Op*, std::vector<bool>> reached_from_;
};

} // namespace gx::cpu
