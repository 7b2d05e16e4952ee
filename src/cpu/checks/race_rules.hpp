#pragma once

#include "cpu/checks/line.hpp"
#include "cpu/checks/plan.hpp"
#include "cpu/checks/thread_order.hpp"

namespace gx::cpu {

struct Race {
    LineAccess earlier;
    LineAccess later;
    u32 earlier_lane = 0;
    u32 lane = 0;
    u32 byte = 0; ///< Within the line.
    bool is_warp_synchronous = false;
};

/// Judges one block's accesses against those that a line has had.
///
/// An access is forgotten only where another of its kind stands for it: a later one that it is
/// ordered before, or enough unordered ones that whatever races with it races with one of them.
class RaceRules {
public:
    RaceRules(const ThreadOrder& order, Checking checking, Synchronisation synchronisation,
              Arena& arena)
        : order_(order), checking_(checking), synchronisation_(synchronisation), arena_(arena) {}

    void start_block() { unlisted_stores_.clear(); }

    /// Adds an access to bytes that have had others. For a store, `changed` is where its value is
    /// not what was there.
    std::optional<Race> add(Line& line, const LineAccess& access, ByteMask changed, bool is_shared);

    /// Gives the first warp-synchronous race, once. `add` goes on past those, to find a worse one.
    bool has_lesser_race() const { return lesser_race_.has_value(); }
    Race take_lesser_race() { return *std::exchange(lesser_race_, std::nullopt); }

private:
    class Witnesses;

    bool can_race(const LineAccess& a, const LineAccess& b) const;
    bool reads_own_store(const Line& line, const LineAccess& read) const;

    /// The lanes of `earlier` that come before `lane` of `access`.
    Mask lanes_before(const LineAccess& earlier, const LineAccess& access, u32 lane) const;

    /// The bytes that both use, by threads that nothing orders.
    ByteMask unordered_bytes(const LineAccess& earlier, const LineAccess& access) const;
    ByteMask unordered_by_lanes(const LineAccess& earlier, const LineAccess& access,
                                Mask before_warp) const;

    /// Nothing if it is warp-synchronous, or of a kind that is turned off.
    std::optional<Race> race_on(ByteMask bytes, const LineAccess& earlier,
                                const LineAccess& access);

    void keep(Line& line, const LineAccess& access, const Witnesses& witnesses, bool may_settle,
              bool is_shared);

    const ThreadOrder& order_;
    const Checking checking_;
    const Synchronisation synchronisation_;
    Arena& arena_;

    /// While this lasts, an access is kept though there are enough. Each costs its line's entries.
    s64 spare_effort_ = 1 << 18;

    std::optional<Race> lesser_race_;
    bool seeks_lesser_race_ = checking_.has(Check::warp_synchronous);

    /// The latest stores that their lines had no need of, for reads_own_store.
    std::vector<std::pair<const Line*, LineAccess>> unlisted_stores_;
};

} // namespace gx::cpu
