#pragma once

#include "cpu/checks/line.hpp"
#include "cpu/isa/access.hpp"

namespace gx::cpu {

/// Splits an access, whose `lanes` and `size` are given, into runs of lanes that lie evenly spaced
/// within one line. Calls `visit` with the start of that line, and the access cut down to the run.
/// Lanes at one and the same place form a run only if `agree` holds for them.
template <class Agree, class Visit>
void for_each_run(const Spread& spread, LineAccess access, const Agree& agree, const Visit& visit) {
    const u32 size = access.size;
    const bool is_dense =
        spread.offsets == nullptr && spread.stride == size && access.lanes == all_lanes;
    for (Mask left = access.lanes; left != 0;) {
        const u32 first = *Lanes(left);
        std::byte* const place = spread.place(first);
        const auto start = static_cast<s32>(reinterpret_cast<u64>(place) % line_bytes);
        s32 stride = 0;
        if (is_dense) {
            const u32 count =
                std::min((line_bytes - start) >> std::countr_zero(size), warp_size - first);
            stride = static_cast<s32>(size);
            access.lanes = all_lanes >> (warp_size - count) << first;
            access.bytes = bytes_from(start, u64{count} * size);
        } else {
            access.lanes = lane_bit(first);
            access.bytes = bytes_from(start, size);
            for (const u32 lane : Lanes(left & (left - 1))) {
                const s64 distance = spread.place(lane) - place;
                const auto steps = static_cast<s32>(lane - first);
                if (static_cast<u64>(start + distance) >= line_bytes) {
                    break;
                }
                const s32 step = access.lanes != lane_bit(first) ? stride
                                 : steps == 1                    ? static_cast<s32>(distance)
                                              : static_cast<s32>(distance) / steps;
                if (distance != s64{step} * steps || (distance == 0 && !agree(first, lane))) {
                    break;
                }
                stride = step;
                access.lanes |= lane_bit(lane);
                access.bytes |= bytes_from(start + distance, size);
            }
        }
        access.stride = static_cast<s8>(stride);
        access.origin = static_cast<s16>(start - static_cast<s32>(first) * stride);
        left &= ~access.lanes;
        visit(place - start, access);
    }
}

} // namespace gx::cpu
