#pragma once

#include "cpu/checks/line.hpp"
#include "cpu/isa/access.hpp"

namespace gx::cpu {

constexpr auto all_agree = [](u32 /*lane*/, u32 /*other*/) { return true; };

/// The first run of the lanes that are `left`, which starts `start` bytes into its line.
template <class Agree>
void find_run(const Spread& spread, Mask left, u32 start, const Agree& agree, LineAccess& run) {
    const u32 first = *Lanes(left);
    const std::byte* const place = spread.place(first);
    s64 stride = 0;
    run.lanes = lane_bit(first);
    run.bytes = bytes_from(start, run.size);
    for (const u32 lane : Lanes(left & (left - 1))) {
        const s64 distance = spread.place(lane) - place;
        const auto steps = static_cast<s32>(lane - first);
        if (static_cast<u64>(start + distance) >= line_bytes) {
            break;
        }
        if (run.lanes == lane_bit(first)) {
            stride = steps == 1 ? distance : static_cast<s32>(distance) / steps;
        }
        if (distance != stride * steps || (distance == 0 && !agree(first, lane))) {
            break;
        }
        run.lanes |= lane_bit(lane);
        run.bytes |= bytes_from(static_cast<u64>(start + distance), run.size);
    }
    run.stride = static_cast<s8>(run.lanes == lane_bit(first) ? 0 : stride);
}

/// Splits an access, whose `lanes` and `size` are given, into runs of lanes that lie evenly spaced
/// within one line. Calls `visit` with the start of that line, and the access cut down to the run.
/// Lanes at one and the same place form a run only if `agree` holds for them.
template <class Agree, class Visit>
void for_each_run(const Spread& spread, LineAccess access, const Agree& agree, const Visit& visit) {
    const bool is_regular = spread.offsets == nullptr && access.lanes == all_lanes &&
                            spread.stride > 0 && spread.stride < s64{line_bytes};
    const auto stride = static_cast<u32>(spread.stride);
    ByteMask comb = bytes_from(0, access.size);
    for (u32 width = stride; is_regular && width < line_bytes; width *= 2) {
        comb |= comb << width;
    }
    for (Mask left = access.lanes; left != 0; left &= ~access.lanes) {
        const u32 first = *Lanes(left);
        std::byte* const place = spread.place(first);
        const auto start = static_cast<u32>(reinterpret_cast<u64>(place) % line_bytes);
        if (is_regular) {
            const u32 count = std::min((line_bytes - 1 - start) / stride + 1, warp_size - first);
            access.lanes = all_lanes >> (warp_size - count) << first;
            access.bytes = (comb & bytes_from(0, (count - 1) * stride + access.size)) << start;
            access.stride = static_cast<s8>(stride);
        } else {
            find_run(spread, left, start, agree, access);
        }
        access.origin =
            static_cast<s16>(static_cast<s32>(start) - static_cast<s32>(first) * access.stride);
        visit(place - start, access);
    }
}

/// Calls `visit` with the start of each line that an access touches, and the bytes. A line may come
/// more than once.
template <class Visit>
void for_each_line(const Spread& spread, const LineAccess& access, const Visit& visit) {
    if (spread.offsets == nullptr && access.lanes == all_lanes && spread.stride > 0 &&
        spread.stride < s64{line_bytes}) {
        return for_each_run(spread, access, all_agree, [&](std::byte* line, const LineAccess& run) {
            visit(line, run.bytes);
        });
    }
    const bool is_uniform = spread.offsets == nullptr && spread.stride == 0;
    const ByteMask one = bytes_from(0, access.size);
    u64 line = reinterpret_cast<u64>(spread.place(*Lanes(access.lanes))) / line_bytes;
    ByteMask bytes = 0;
    for (const u32 lane : Lanes(is_uniform ? 1 : access.lanes)) {
        const auto address = reinterpret_cast<u64>(spread.place(lane));
        if (address / line_bytes != line) {
            visit(reinterpret_cast<std::byte*>(line * line_bytes), std::exchange(bytes, 0));
            line = address / line_bytes;
        }
        bytes |= one << address % line_bytes;
    }
    visit(reinterpret_cast<std::byte*>(line * line_bytes), bytes);
}

} // namespace gx::cpu
