#include "cpu/checks/race_check.hpp"

#include "cpu/checks/claims.hpp"
#include "cpu/checks/runs.hpp"
#include "cpu/checks/stores.hpp"

#include <cstring>

namespace gx::cpu {
namespace {
namespace races {

AccessKind kind_of(const Op& op, const OpPlan& plan, Home home) {
    const bool writes =
        op.role == Role::store || op.role == Role::atomic || op.role == Role::surface_store;
    AccessKind read = AccessKind::atomic_read;
    if (op.memory.ordering == Ordering::weak) {
        read = AccessKind::read;
    } else if (op.memory.ordering == Ordering::as_volatile && !plan.is_signal) {
        read = AccessKind::volatile_read;
    } else if (op.memory.is_block_scoped && home == Home::global) {
        read = AccessKind::block_read;
    }
    return static_cast<AccessKind>(static_cast<u8>(read) + (writes ? 1 : 0));
}

} // namespace races
} // namespace

RaceCheck::RaceCheck(GridChecker& grid, Block& block, const ThreadOrder& order)
    : grid_(grid), block_(block), order_(order), arena_(grid.make_arena()),
      rules_(order, grid.checking(), grid.synchronisation(), arena_),
      reports_(grid.checking().has(Check::races) || grid.checking().has(Check::warp_synchronous)),
      shared_lines_(block.memory().shared().size() / line_bytes + 1),
      zone_shift_(static_cast<u32>(std::bit_width(block.memory().shared().size() / 64))) {}

void RaceCheck::start_block() {
    rules_.start_block();
    wipe_shared();
}

void RaceCheck::wipe_shared() {
    ++generation_;
    read_zones_ = atomic_zones_ = other_zones_ = deferred_zones_ = 0;
    deferred_.clear();
}

Line& RaceCheck::shared_line(const std::byte* start) {
    Line& line =
        shared_lines_[static_cast<u64>(start - block_.memory().shared().data()) / line_bytes];
    if (std::exchange(line.generation, generation_) != generation_) {
        line.clear();
    }
    return line;
}

bool RaceCheck::defer(const LineAccess& access, const Touch& touch) {
    constexpr std::size_t most_deferred = 1 << 14;
    const std::byte* const shared = block_.memory().shared().data();
    const u64 first = static_cast<u64>(touch.begin - shared) >> zone_shift_;
    const u64 last = static_cast<u64>(touch.end - 1 - shared) >> zone_shift_;
    const Zones zones = bytes_from(first, last - first + 1);
    Zones rivals = ~Zones{0};
    if (access.kind == AccessKind::read) {
        read_zones_ |= zones;
        rivals = atomic_zones_ | other_zones_;
    } else if (access.kind == AccessKind::atomic_write) {
        atomic_zones_ |= zones;
        rivals = read_zones_ | other_zones_;
    } else {
        other_zones_ |= zones;
    }
    if ((zones & rivals) != 0 || deferred_.size() == most_deferred) {
        if ((zones & deferred_zones_) != 0) {
            record_deferred();
        }
        return false;
    }
    deferred_zones_ |= zones;
    Deferred& deferred = deferred_.emplace_back(access, touch.spread);
    if (touch.spread.offsets != nullptr) {
        std::memcpy(deferred.offsets.data(), touch.spread.offsets, sizeof deferred.offsets);
    }
    return true;
}

[[gnu::flatten, gnu::noinline]] void RaceCheck::record_deferred() {
    for (Deferred& deferred : deferred_) {
        if (deferred.spread.offsets != nullptr) {
            deferred.spread.offsets = deferred.offsets.data();
        }
        for_each_run(deferred.spread, deferred.access, all_agree,
                     [&](std::byte* start, const LineAccess& run) {
                         record_run(nullptr, shared_line(start), start, run, true);
                     });
    }
    deferred_.clear();
    deferred_zones_ = 0;
}

std::optional<Race> RaceCheck::record_run(const Warp* warp, Line& line, std::byte* start,
                                          const LineAccess& access, bool is_shared) {
    const std::atomic<ByteMask>* const settled = line.settled(access.kind);
    if (settled != nullptr && !access.is_signal &&
        (access.bytes & ~settled->load(std::memory_order_relaxed)) == 0) {
        return std::nullopt;
    }
    std::unique_lock lock(line.lock, std::defer_lock);
    if (!is_shared) {
        lock.lock();
        if ((line.claimed[0] | line.claimed[1]) != 0) {
            revoke_claims(line, access.bytes, block_.launch().kernel->code.data(), arena_);
        }
    }
    if ((line.touched & access.bytes) != 0) {
        const ByteMask changed = is_store(access.kind) ? store_run(*warp, start, access) : 0;
        return rules_.add(line, access, changed, is_shared);
    }
    if (is_store(access.kind)) {
        store_first_run(*warp, start, access);
    }
    line.add(access, arena_);
    return std::nullopt;
}

[[gnu::flatten]] void RaceCheck::record(Warp& warp, const Op& op, const Touch& touch) {
    const bool is_shared = touch.home == Home::shared;
    if (is_shared ? !reports_ : touch.home != Home::global) {
        return;
    }
    const OpPlan& plan = plan_of(*warp.frame().function, op);
    LineAccess access{.op = &op,
                      .stamp = order_.now(warp.index()),
                      .lanes = touch.lanes,
                      .size = static_cast<u8>(touch.size),
                      .kind = races::kind_of(op, plan, touch.home),
                      .is_signal = plan.is_signal,
                      .feeds_collective = plan.feeds_collective};
    if (is_shared && defer(access, touch)) {
        return;
    }
    if (!is_shared && !touch.memory->may_be_written &&
        (access.kind == AccessKind::read || access.kind == AccessKind::block_read)) {
        if (grid_.checking().has(Check::streams)) {
            for_each_line(touch.spread, access, [&](const std::byte* start, ByteMask bytes) {
                touch.memory->reads.at(start, arena_).add(bytes, op);
            });
        }
        return;
    }
    if (!is_shared && is_plain(access.kind)) {
        access.lanes = claim_words(warp, access, touch, order_, arena_);
    }
    const auto agree = [&](u32 lane, u32 other) {
        return !is_store(access.kind) || store_the_same(warp, op, lane, other);
    };
    for_each_run(touch.spread, access, agree, [&](std::byte* start, const LineAccess& run) {
        Line& line = is_shared ? shared_line(start) : touch.memory->lines.at(start, arena_);
        if (const std::optional<Race> race = record_run(&warp, line, start, run, is_shared)) {
            report(warp, *race, touch, start);
        } else if (rules_.has_lesser_race()) {
            report(warp, rules_.take_lesser_race(), touch, start);
        }
    });
}

} // namespace gx::cpu
