#include "cpu/checks/watched_memory.hpp"

#include <algorithm>
#include <bit>

namespace gx::cpu {
namespace {

/// As another kernel sees it, which a block's scope does not take in.
Usage usage_of(AccessKind kind) {
    if (is_plain(kind) || kind >= AccessKind::block_read) {
        return is_write(kind) ? Usage::write : Usage::read;
    }
    return is_write(kind) ? Usage::atomic_write : Usage::atomic_read;
}

} // namespace

Footprint WatchedMemory::footprint(FunctionRef<Footprint::Site(const Op&, u64)> describe) const {
    Footprint footprint;
    std::map<const Op*, u32> sites;
    // Adds the lowest run of `bytes`, and returns it.
    const auto add_run = [&](Usage usage, u64 line, ByteMask bytes, const Op* op) {
        const auto start = static_cast<u64>(std::countr_zero(bytes));
        const auto count = static_cast<u64>(std::countr_one(bytes >> start));
        const auto [site, is_new] = sites.try_emplace(op);
        if (is_new) {
            site->second = footprint.add_site(describe(*op, line + start));
        }
        footprint.add(usage, line + start, line + start + count, site->second);
        return bytes_from(start, count);
    };

    reads.for_each([&](u64 address, const ReadMarks& marks) {
        for (ByteMask left = marks.bytes; left != 0;) {
            left &= ~add_run(Usage::read, address, left, marks.op);
        }
    });
    lines.for_each([&](u64 address, const Line& line) {
        std::array<ByteMask, static_cast<u8>(Usage::count)> used{};
        for (const LineAccess& access : line.accesses) {
            used[static_cast<u8>(usage_of(access.kind))] |= access.bytes;
        }
        for (u32 index = 0; index < used.size(); ++index) {
            const auto usage = static_cast<Usage>(index);
            for (ByteMask left = used[index]; left != 0;) {
                const ByteMask lowest = left & (0 - left);
                const LineAccess& access =
                    *std::ranges::find_if(line.accesses, [&](const LineAccess& other) {
                        return (other.bytes & lowest) != 0 && usage_of(other.kind) == usage;
                    });
                left &= ~add_run(usage, address, left & access.bytes, access.op);
            }
        }
    });
    return footprint;
}

} // namespace gx::cpu
