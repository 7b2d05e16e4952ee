#include "cpu/checks/race_rules.hpp"

#include <ranges>

namespace gx::cpu {
namespace {

bool is_same_warp(Stamp a, Stamp b) {
    return a.block == b.block && a.warp == b.warp;
}

/// Whether each thread of `part` used the very same bytes in `whole`.
bool is_repeated_in(const LineAccess& part, const LineAccess& whole) {
    return is_same_warp(part.stamp, whole.stamp) && part.has_layout_of(whole) &&
           (part.lanes & ~whole.lanes) == 0;
}

bool may_be_on_flag(const LineAccess& earlier, const LineAccess& access) {
    return is_atomic(earlier.kind) || (earlier.kind == AccessKind::volatile_write &&
                                       !is_same_warp(earlier.stamp, access.stamp));
}

/// A store's bytes are kept once more after their value has gone, since a store that races with it
/// may have the value that came next.
void supersede(LineAccess& earlier, ByteMask ordered, ByteMask changed) {
    if (is_store(earlier.kind)) {
        earlier.bytes &= ~(ordered & ~(changed ^ earlier.overwritten));
        earlier.overwritten = (earlier.overwritten | (ordered & changed)) & earlier.bytes;
    } else {
        earlier.bytes &= ~ordered;
    }
}

} // namespace

/// The earlier accesses of one's own kind that it is not ordered after.
class RaceRules::Witnesses {
public:
    /// Those from other lanes, other warps or other blocks. Where only barriers order threads, no
    /// thread can come after two of them without coming after the new access too.
    struct Group {
        u32 count = 0;
        u32 first = 0;
        ByteMask of_first = 0;
        ByteMask of_others = 0;

        void add(u32 who, ByteMask bytes) {
            first = count++ == 0 ? who : first;
            (who == first ? of_first : of_others) |= bytes;
        }

        bool stands_for(const LineAccess& access, bool is_intricate) const {
            return (access.bytes & ~(of_first & of_others)) == 0 && count >= enough(is_intricate);
        }
    };

    /// Fences and partial barriers can order any set of threads, so no number is sure to do.
    static u32 enough(bool is_intricate) { return is_intricate ? 32 : 2; }

    void add(LineAccess& earlier, const LineAccess& access, ByteMask bytes) {
        if (earlier.stamp.block != access.stamp.block) {
            blocks.add(earlier.stamp.block, bytes);
        } else if (earlier.stamp.warp != access.stamp.warp) {
            warps.add(earlier.stamp.warp, bytes);
        } else {
            lanes.add(lanes.count, bytes);
        }
        oldest = &earlier;
    }

    u32 count() const { return lanes.count + warps.count + blocks.count; }

    Group lanes;
    Group warps;
    Group blocks;
    LineAccess* oldest = nullptr;
};

bool RaceRules::can_race(const LineAccess& a, const LineAccess& b) const {
    if (!is_write(a.kind) && !is_write(b.kind)) {
        return false;
    }
    if (is_plain(a.kind) || is_plain(b.kind)) {
        return true;
    }
    if (!is_atomic(a.kind) && !is_atomic(b.kind)) {
        // Where threads watch volatile flags, they may well take turns at writing them.
        return a.kind != b.kind || !synchronisation_.has_volatile_signals;
    }
    return std::max(a.kind, b.kind) >= AccessKind::block_read && a.stamp.block != b.stamp.block;
}

/// Such a read can race only where the store does, and not with a store of the same value.
bool RaceRules::reads_own_store(const Line& line, const LineAccess& read) const {
    const auto is_own = [&](const LineAccess& store) {
        return is_store(store.kind) && (read.bytes & ~(store.bytes & ~store.overwritten)) == 0 &&
               is_repeated_in(read, store) && order_.is_current(store.stamp);
    };
    return std::ranges::any_of(line.accesses(), is_own) ||
           std::ranges::any_of(unlisted_stores_, [&](const auto& unlisted) {
               return unlisted.first == &line && is_own(unlisted.second);
           });
}

Mask RaceRules::lanes_before(const LineAccess& earlier, const LineAccess& access, u32 lane) const {
    const u32 warp = access.stamp.warp;
    return order_.before_warp(earlier.stamp, warp) |
           (order_.has_views(warp) ? order_.known_to(warp, lane).covers(earlier.stamp) : 0) |
           (is_same_warp(earlier.stamp, access.stamp) ? lane_bit(lane) : 0);
}

ByteMask RaceRules::unordered_bytes(const LineAccess& earlier, const LineAccess& access) const {
    const Mask before_warp = order_.before_warp(earlier.stamp, access.stamp.warp);
    if ((earlier.lanes & ~before_warp) == 0) {
        return 0;
    }
    bool may_be_own = false;
    if (is_same_warp(earlier.stamp, access.stamp)) {
        const bool is_in_step =
            earlier.stride != 0 && earlier.stride == access.stride && earlier.size == access.size;
        // A shuffle orders no memory, but a load whose value it was given has surely ended.
        if ((is_in_step && earlier.origin == access.origin) ||
            (earlier.feeds_collective && order_.has_met_since(earlier.stamp))) {
            return 0;
        }
        may_be_own = !is_in_step && (earlier.lanes & access.lanes) != 0;
    }
    if (may_be_own || before_warp != 0 || order_.has_views(access.stamp.warp)) {
        return unordered_by_lanes(earlier, access, before_warp);
    }
    return earlier.bytes & access.bytes;
}

ByteMask RaceRules::unordered_by_lanes(const LineAccess& earlier, const LineAccess& access,
                                       Mask before_warp) const {
    const u32 warp = access.stamp.warp;
    const Mask own = is_same_warp(earlier.stamp, access.stamp) ? all_lanes : 0;
    const Knowledge* known = nullptr;
    Mask before = before_warp;
    ByteMask unordered = 0;
    for (const u32 lane : Lanes(access.lanes)) {
        ByteMask bytes = access.bytes_of(lane) & earlier.bytes;
        if (bytes == 0) {
            continue;
        }
        if (order_.has_views(warp) && (known == nullptr || *known != order_.known_to(warp, lane))) {
            known = &order_.known_to(warp, lane);
            before = before_warp | known->covers(earlier.stamp);
        }
        const Mask ordered = (before | (own & lane_bit(lane))) & earlier.lanes;
        if (ordered == earlier.lanes) {
            continue;
        }
        for (const u32 other : Lanes(earlier.stride != 0 ? ordered : 0)) {
            bytes &= ~earlier.bytes_of(other);
        }
        unordered |= bytes;
    }
    return unordered;
}

[[gnu::noinline]] std::optional<Race> RaceRules::race_on(ByteMask bytes, const LineAccess& earlier,
                                                         const LineAccess& access) {
    const bool is_warp_synchronous = is_same_warp(earlier.stamp, access.stamp) &&
                                     !is_atomic(std::max(earlier.kind, access.kind)) &&
                                     !is_plain(std::max(earlier.kind, access.kind));
    if (is_warp_synchronous ? !seeks_lesser_race_ : !checking_.has(Check::races)) {
        return std::nullopt;
    }
    for (const u32 lane : Lanes(access.lanes)) {
        for (const u32 other : Lanes(earlier.lanes & ~lanes_before(earlier, access, lane))) {
            if (const ByteMask both = bytes & access.bytes_of(lane) & earlier.bytes_of(other)) {
                const auto byte = static_cast<u32>(std::countr_zero(both));
                const Race race{earlier, access, other, lane, byte, is_warp_synchronous};
                if (!is_warp_synchronous) {
                    return race;
                }
                lesser_race_ = race;
                seeks_lesser_race_ = false;
                return std::nullopt;
            }
        }
    }
    return std::nullopt;
}

[[gnu::flatten, gnu::noinline]] std::optional<Race>
RaceRules::add(Line& line, const LineAccess& access, ByteMask changed, bool is_shared) {
    const bool reads_data = !is_write(access.kind) && !is_atomic(access.kind);
    if (reads_data && (line.written & access.bytes) != 0 && reads_own_store(line, access)) {
        return std::nullopt;
    }
    Witnesses witnesses;
    ByteMask observed = 0;
    bool has_rivals = false;
    bool has_empty = false;
    for (LineAccess& earlier : line.accesses() | std::views::reverse) {
        const ByteMask both = earlier.bytes & access.bytes;
        if (both == 0) {
            continue;
        }
        const bool is_rival = can_race(earlier, access);
        if (!is_rival && earlier.kind != access.kind && !earlier.is_signal) {
            continue;
        }
        ByteMask unordered = unordered_bytes(earlier, access);

        // A thread that has acted on a flag comes after the accesses that made it what it was.
        if (earlier.is_signal && !is_atomic(access.kind)) {
            const Mask before = lanes_before(earlier, access, *Lanes(access.lanes));
            const bool is_one_of_them = earlier.stride == 0 && (before & earlier.lanes) != 0;
            observed |= is_one_of_them ? both : both & ~unordered;
        }
        if (is_rival) {
            has_rivals = true;
            ByteMask racing = may_be_on_flag(earlier, access) ? unordered & ~observed : unordered;
            if (is_store(earlier.kind) && is_store(access.kind)) {
                racing &= changed | earlier.overwritten;
            }
            if (auto race = racing != 0 ? race_on(racing, earlier, access) : std::nullopt) {
                return race;
            }
        }

        if (earlier.kind == access.kind && (access.is_signal || !earlier.is_signal)) {
            unordered = is_repeated_in(earlier, access) ? 0 : unordered;
            supersede(earlier, both & ~unordered, changed);
            has_empty |= earlier.bytes == 0;
            if (unordered != 0) {
                witnesses.add(earlier, access, unordered);
            }
        }
    }
    keep(line, access, witnesses, !has_rivals, is_shared);
    if (has_empty || access.is_signal) {
        line.drop_empty_entries();
    }
    return std::nullopt;
}

void RaceRules::keep(Line& line, const LineAccess& access, const Witnesses& witnesses,
                     bool may_settle, bool is_shared) {
    for (std::atomic<ByteMask>* const settled : {&line.settled_reads, &line.settled_atomics}) {
        const ByteMask bytes = settled->load(std::memory_order_relaxed);
        if (settled != line.settled(access.kind) && (bytes & access.bytes) != 0) {
            settled->store(bytes & ~access.bytes, std::memory_order_relaxed);
        }
    }
    const bool is_intricate = synchronisation_.has_fences || synchronisation_.has_partial_barriers;
    if (access.is_signal) {
        // It must be found again, so an older one makes way.
        if (witnesses.count() > Witnesses::enough(is_intricate) + 1) {
            witnesses.oldest->bytes &= ~access.bytes;
        }
        return line.add(access, arena_);
    }
    const bool has_warps = witnesses.warps.stands_for(access, is_intricate);
    const bool has_blocks = witnesses.blocks.stands_for(access, synchronisation_.has_device_fences);
    if (!has_warps && !has_blocks && !witnesses.lanes.stands_for(access, is_intricate)) {
        return line.add(access, arena_);
    }
    if (synchronisation_.has_device_fences && !is_shared && !is_atomic(access.kind) &&
        spare_effort_ > 0) {
        spare_effort_ -= line.count;
        return line.add(access, arena_);
    }
    std::atomic<ByteMask>* const settled = line.settled(access.kind);
    if (settled != nullptr && may_settle && (is_shared ? has_warps : has_blocks)) {
        settled->store(*settled | access.bytes, std::memory_order_relaxed);
    }
    if (is_store(access.kind)) {
        constexpr std::size_t most_unlisted = 64;
        if (unlisted_stores_.size() == most_unlisted) {
            unlisted_stores_.erase(unlisted_stores_.begin(),
                                   unlisted_stores_.begin() + most_unlisted / 2);
        }
        unlisted_stores_.emplace_back(&line, access);
    }
}

} // namespace gx::cpu
