#pragma once

#include "cpu/checks/knowledge.hpp"
#include "cpu/machine/warp.hpp"

#include <unordered_map>

namespace gx::cpu {

/// For each word that has served as a flag, what was released through it.
using Mailboxes = std::unordered_map<u64, Knowledge>;

/// Which accesses happen before those of one block's threads, by CUDA's memory model.
///
/// Barriers of the whole block or of a whole warp need only a clock each. The rest, which is fences
/// and flags and barriers of some threads, passes Knowledge around.
class ThreadOrder {
public:
    explicit ThreadOrder(u32 warps) : warps_(warps) {}

    void start(u32 block);

    Stamp now(u32 warp) const { return {block_, clock_, static_cast<u8>(warp)}; }

    /// Whether the warp has synchronised with nothing since `stamp`, which is its own.
    bool is_current(Stamp stamp) const {
        return stamp.clock >= std::max(block_barrier_, warps_[stamp.warp].synchronised);
    }

    /// Whether all of its warp has been through a shuffle or a vote since `stamp`.
    bool has_met_since(Stamp stamp) const { return stamp.clock < warps_[stamp.warp].met; }

    /// The lanes of the stamp's warp whose accesses then come before all that `warp` does now.
    Mask before_warp(Stamp stamp, u32 warp) const {
        const u32 barrier = std::max(block_barrier_, stamp.warp == warp ? warps_[warp].barrier : 0);
        if (stamp.block == block_ && stamp.clock < barrier) {
            return all_lanes;
        }
        return block_view_.known.empty() ? 0 : block_view_.known.covers(stamp);
    }

    /// Whether its lanes may know more than that, each for itself.
    bool has_views(u32 warp) const { return !warps_[warp].threads.empty(); }
    const Knowledge& known_to(u32 warp, u32 lane) const { return thread_at(warp, lane).view.known; }

    void synchronise_block();
    void synchronise_lanes(u32 warp, Mask lanes);

    /// A shuffle or a vote does not order the lanes' own accesses. But one lane often reads a flag
    /// for the rest, in cooperative groups too, so what it has acquired is passed on.
    void meet(const Warp& warp, Mask lanes);

    /// For a barrier of some warps: each arrives, those that wait leave, and then it is reset.
    void arrive(u32 barrier, u32 warp);
    void leave(u32 barrier, u32 warp);
    void reset(u32 barrier) { barriers_[barrier] = {}; }
    bool has_arrivals(u32 barrier) const { return !barriers_[barrier].known.empty(); }

    void fence(const Warp& warp, MemoryTraits fence);

    /// If not, send and receive have nothing to do.
    bool may_communicate(u32 warp, MemoryTraits access, const Mailboxes* device) const;

    /// The lanes have written, or read, the word at `place` with an atomic or volatile access.
    /// `device` is null for shared memory.
    void send(u32 warp, Mask lanes, MemoryTraits access, u64 place, Mailboxes* device);
    void receive(u32 warp, Mask lanes, MemoryTraits access, u64 place, const Mailboxes* device);

private:
    enum Scope : u8 { block_scope, device_scope, scopes };

    /// What threads pass on when they meet at a barrier.
    struct View {
        Knowledge known;
        std::array<Knowledge, scopes> observed; ///< Becomes known at a fence.
        std::array<Knowledge, scopes> released; ///< By a fence, for a later write to carry.

        void operator|=(const View& other);
        bool operator==(const View&) const = default;
    };

    struct Thread {
        View view;
        std::array<u32, scopes> fenced{}; ///< Its own accesses before then are released too.
    };

    struct WarpState {
        u32 barrier = 0;
        u32 synchronised = 0;
        u32 met = 0;
        std::vector<Thread> threads; ///< None until one has a view, and one while all are alike.
    };

    const Thread& thread_at(u32 warp, u32 lane) const {
        return warps_[warp].threads[lane & (warps_[warp].threads.size() - 1)];
    }

    /// Gives `lanes` states that no other lane has, and returns the indices of those.
    Mask separate(u32 warp, Mask lanes);

    u32 tick(u32 warp) { return warps_[warp].synchronised = ++clock_; }

    /// All that the lanes know between them, beyond what the whole block does.
    View gather(u32 warp, Mask lanes) const;

    /// What all of a warp knows.
    Knowledge common_to(u32 warp) const;

    /// Applies `change` to the lanes' views, once for each run of lanes with the same view.
    template <class Change>
    void change_views(u32 warp, Mask lanes, const Change& change);

    u32 block_ = 0;
    u32 clock_ = 0;
    u32 block_barrier_ = 0;
    View block_view_;
    std::vector<WarpState> warps_;
    std::array<View, limits::barriers> barriers_;
    Mailboxes mailboxes_; ///< What was released to this block alone.
};

} // namespace gx::cpu
