#pragma once

#include "cpu/checks/race_rules.hpp"
#include "cpu/checks/touch.hpp"

namespace gx::cpu {

/// Records one block's accesses to shared and global memory, and reports their races. The check of
/// streams needs the record too.
class RaceCheck {
public:
    RaceCheck(GridChecker& grid, Block& block, const ThreadOrder& order);

    /// All that the block has done to shared memory comes before all that it will.
    void wipe_shared();
    void start_block();

    /// Call it before the op runs.
    void record(Warp& warp, const Op& op, const Touch& touch);

    /// Call it before threads are ordered in any other way than by a barrier of the whole block.
    void catch_up() {
        if (!deferred_.empty()) {
            record_deferred();
        }
    }

private:
    /// One bit for each 64th of shared memory.
    using Zones = u64;

    /// Between two barriers, a part of shared memory is often only read, or only counted in. Such
    /// accesses are merely listed, unless one of another kind comes their way.
    struct Deferred {
        // NOLINTNEXTLINE(*-member-init): the offsets are filled in only where there are some.
        Deferred(const LineAccess& whole, const Spread& places) : access(whole), spread(places) {}

        LineAccess access;
        Spread spread;
        std::array<s32, warp_size> offsets;
    };

    /// Returns whether the access could be.
    bool defer(const LineAccess& access, const Touch& touch);
    void record_deferred();

    Line& shared_line(const std::byte* start);

    /// Gives the race, if there is one. `warp` is needed only for a store.
    std::optional<Race> record_run(const Warp* warp, Line& line, std::byte* start,
                                   const LineAccess& access, bool is_shared);

    /// Throws, unless it is warp-synchronous and a worse one may yet be found.
    void report(const Warp& warp, const Race& race, const Touch& touch, const std::byte* start);

    GridChecker& grid_;
    Block& block_;
    const ThreadOrder& order_;
    Arena& arena_;
    RaceRules rules_;
    const bool reports_;

    std::vector<Line> shared_lines_;
    u32 generation_ = 0;
    const u32 zone_shift_;
    Zones read_zones_ = 0;
    Zones atomic_zones_ = 0;
    Zones other_zones_ = 0;
    Zones deferred_zones_ = 0;
    std::vector<Deferred> deferred_;
};

} // namespace gx::cpu
