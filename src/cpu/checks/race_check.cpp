#include "cpu/checks/race_check.hpp"

#include "cpu/checks/runs.hpp"
#include "cpu/checks/stores.hpp"

#include <cstring>
#include <xmmintrin.h>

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

std::string deed_of(const LineAccess& access) {
    static constexpr const char* manners[] = {"", " as volatile", " atomically",
                                              " with an atomic of block scope"};
    const bool is_volatile = access.op->memory.ordering == Ordering::as_volatile;
    return concat(is_write(access.kind) ? "wrote " : "read ", ByteSize{access.size},
                  manners[is_volatile ? 1 : static_cast<u8>(access.kind) / 2]);
}

const char* advice_for(const Race& race, const LineAccess& access) {
    const LineAccess& earlier = race.earlier;
    if (race.is_warp_synchronous) {
        return "This is warp-synchronous code, which counts on a warp's threads running in step, "
               "and since Volta they need not. Put __syncwarp between the two, or turn the check "
               "'warp-synchronous' off.";
    }
    if (is_atomic(earlier.kind) && is_atomic(access.kind)) {
        return "An atomic of block scope is not atomic for other blocks.";
    }
    if (is_atomic(earlier.kind) || is_atomic(access.kind)) {
        return "Make both atomic, or order them.";
    }
    if (earlier.stamp.block != access.stamp.block) {
        return "Between blocks, use atomics, a fence before an atomic flag, or two launches.";
    }
    return earlier.stamp.warp == access.stamp.warp
               ? "Put __syncthreads or __syncwarp between the two, or use atomics."
               : "Put __syncthreads between the two, or use atomics.";
}

/// Whether a line would hold only a few of its lanes.
bool is_scattered(const Touch& touch) {
    constexpr s64 far_apart = 16;
    if (touch.spread.offsets == nullptr) {
        return std::abs(touch.spread.stride) > far_apart;
    }
    const u32 first = *Lanes(touch.lanes);
    const Mask others = touch.lanes & ~lane_bit(first);
    return others == 0 ||
           std::abs(touch.spread.place(*Lanes(others)) - touch.spread.place(first)) > far_apart;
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

void RaceCheck::record_deferred() {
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

inline std::optional<Race> RaceCheck::record_run(const Warp* warp, Line& line, std::byte* start,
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

template <u32 words, bool is_write>
Mask RaceCheck::claim_words(const Warp& warp, const LineAccess& access, const Touch& touch,
                            Claim first) {
    // Finding them all first lets their cache misses overlap.
    std::array<Line*, warp_size> lines;
    for (const u32 lane : Lanes(access.lanes)) {
        lines[lane] = &touch.memory->lines.at(touch.spread.place(lane), arena_);
        _mm_prefetch(reinterpret_cast<const char*>(lines[lane]), _MM_HINT_T0);
    }
    const Op& op = *access.op;
    Mask refused = 0;
    for (const u32 lane : Lanes(access.lanes)) {
        std::byte* const place = touch.spread.place(lane);
        const auto start = static_cast<u32>(reinterpret_cast<u64>(place) % line_bytes);
        const ByteMask bytes = bytes_from(start, u64{words} * Claims::word_bytes);
        Line& line = *lines[lane];
        if (!is_write && (bytes & ~line.settled_reads.load(std::memory_order_relaxed)) == 0) {
            continue;
        }
        const Claim own = first.of_lane(lane);
        const u32 word = start / Claims::word_bytes;
        const std::lock_guard lock(line.lock);
        // A second write needs an entry, which remembers the first.
        if ((line.touched & bytes) != 0 || !are_claims_only_of(own, line, word, words) ||
            (is_write && is_claimed(line, true, word, words))) {
            refused |= lane_bit(lane);
            continue;
        }
        // See RaceRules::reads_own_store.
        if (!is_write && is_claimed(line, true, word + words - 1, 1) &&
            is_claimed(line, true, word, 1) &&
            order_.is_current(line.claims->by_word[1][word].stamp())) {
            continue;
        }
        add_claims(own, line, is_write, word, words, arena_);
        for (u32 element = 0; is_write && element < op.count; ++element) {
            const u64 value = warp.value(op.in[1 + element], lane);
            std::memcpy(place + element * op.memory.size, &value, op.memory.size == 4 ? 4 : 8);
        }
    }
    return refused;
}

Mask RaceCheck::claim(const Warp& warp, const LineAccess& access, const Touch& touch) {
    const Function& function = *warp.frame().function;
    const auto index = static_cast<std::size_t>(access.op - function.code.data());
    if (!function.is_kernel || access.op->memory.size < Claims::word_bytes ||
        !Claim::can_stand_for(access.stamp, index)) {
        return access.lanes;
    }
    const Claim first(access.stamp, index);
    const auto with_words = [&]<u32 words>() {
        return is_write(access.kind) ? claim_words<words, true>(warp, access, touch, first)
                                     : claim_words<words, false>(warp, access, touch, first);
    };
    switch (access.size / Claims::word_bytes) {
    case 1: return with_words.operator()<1>();
    case 2: return with_words.operator()<2>();
    case 4: return with_words.operator()<4>();
    default: return access.lanes;
    }
}

void RaceCheck::record(Warp& warp, const Op& op, const Touch& touch) {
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
    if (!is_shared && is_plain(access.kind) && races::is_scattered(touch)) {
        access.lanes = claim(warp, access, touch);
    }
    const auto agree = [&](u32 lane, u32 other) {
        return !is_store(access.kind) || store_the_same(warp, op, lane, other);
    };
    for_each_run(touch.spread, access, agree, [&](std::byte* start, const LineAccess& run) {
        Line& line = is_shared ? shared_line(start) : touch.memory->lines.at(start, arena_);
        if (const std::optional<Race> race = record_run(&warp, line, start, run, is_shared)) {
            report(*race, run, touch, start);
        }
    });
}

void RaceCheck::report(const Race& race, const LineAccess& access, const Touch& touch,
                       const std::byte* start) const {
    const Launch& launch = block_.launch();
    const LineAccess& earlier = race.earlier;
    const std::byte* const place = start + race.byte;
    const Extent thread =
        position_in(launch.block, u64{earlier.stamp.warp} * warp_size + race.earlier_lane);
    grid_.explain_by_race(touch.memory != nullptr ? touch.memory->allocation.get() : nullptr);
    throw Fault{CUDA_ERROR_LAUNCH_FAILED, race.lane,
                concat("has a ", race.is_warp_synchronous ? "warp-synchronous " : "", "race on ",
                       touch.home == Home::shared ? block_.memory().describe_shared_byte(place)
                                                  : grid_.describe_byte(place),
                       ": it ", races::deed_of(access)),
                concat("Nothing orders that against block ",
                       to_text(position_in(launch.grid, earlier.stamp.block)), ", thread ",
                       to_text(thread), ", which ", races::deed_of(earlier), " there at ",
                       grid_.describe(*earlier.op), ". ", races::advice_for(race, access))};
}

} // namespace gx::cpu
