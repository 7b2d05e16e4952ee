#include "cpu/checks/race_check.hpp"

namespace gx::cpu {
namespace {

std::string deed_of(const LineAccess& access) {
    static constexpr const char* manners[] = {"", " as volatile", " atomically",
                                              " with an atomic of block scope"};
    const bool is_volatile = access.op->memory.ordering == Ordering::as_volatile;
    return concat(is_write(access.kind) ? "wrote " : "read ", ByteSize{access.size},
                  manners[is_volatile ? 1 : static_cast<u8>(access.kind) / 2]);
}

const char* advice_for(const Race& race) {
    const LineAccess& access = race.later;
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

} // namespace

[[gnu::noinline]] void RaceCheck::report(const Warp& warp, const Race& race, const Touch& touch,
                                         const std::byte* start) {
    const Launch& launch = block_.launch();
    const LineAccess& earlier = race.earlier;
    const std::byte* const place = start + race.byte;
    const Extent thread =
        position_in(launch.block, u64{earlier.stamp.warp} * warp_size + race.earlier_lane);
    const Fault fault{
        CUDA_ERROR_LAUNCH_FAILED, race.lane,
        concat("has a ", race.is_warp_synchronous ? "warp-synchronous " : "", "race on ",
               touch.home == Home::shared ? block_.memory().describe_shared_byte(place)
                                          : grid_.describe_byte(place),
               ": it ", deed_of(race.later)),
        concat("Nothing orders that against block ",
               to_text(position_in(launch.grid, earlier.stamp.block)), ", thread ", to_text(thread),
               ", which ", deed_of(earlier), " there at ", grid_.describe(*earlier.op), ". ",
               advice_for(race))};
    if (!race.is_warp_synchronous) {
        grid_.explain_by_race(touch.memory != nullptr ? touch.memory->allocation.get() : nullptr);
    } else if (grid_.checking().has(Check::races)) {
        return grid_.suspect(block_.error_of(warp, fault), std::nullopt);
    }
    throw Fault(fault);
}

} // namespace gx::cpu
