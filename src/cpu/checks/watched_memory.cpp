#include "cpu/checks/watched_memory.hpp"

#include "cpu/checks/claims.hpp"
#include "cpu/machine/warp.hpp"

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

/// The bytes of one line that were used in one way, in runs that each have one op.
class UsedBytes {
public:
    void add(ByteMask bytes, const Op* op) {
        bytes &= ~bytes_;
        bytes_ |= bytes;
        for (ByteMask starts = bytes & ~(bytes << 1); starts != 0; starts &= starts - 1) {
            const int start = std::countr_zero(starts);
            starts_ |= ByteMask{1} << start;
            ops_[start] = op;
        }
    }

    /// Calls `visit` with each run's start, end and op, in order, and forgets them.
    template <class Visit>
    void drain(const Visit& visit) {
        while (starts_ != 0) {
            const int start = std::countr_zero(starts_);
            starts_ &= starts_ - 1;
            const int end = start + std::countr_one((bytes_ & ~starts_) >> start);
            visit(static_cast<u64>(start), static_cast<u64>(end), ops_[start]);
        }
        bytes_ = 0;
    }

private:
    ByteMask bytes_ = 0;
    ByteMask starts_ = 0;
    std::array<const Op*, line_bytes> ops_{};
};

} // namespace

Footprint WatchedMemory::footprint(const Op* code,
                                   FunctionRef<Footprint::Site(const Op&, u64)> describe) const {
    Footprint footprint;
    std::map<const Op*, u32> sites;
    std::array<UsedBytes, static_cast<u8>(Usage::count)> used;
    const auto note = [&](const LineAccess& access) {
        used[static_cast<u8>(usage_of(access.kind))].add(access.bytes, access.op);
    };
    const auto end_line = [&](u64 address) {
        for (u32 usage = 0; usage < used.size(); ++usage) {
            used[usage].drain([&](u64 start, u64 end, const Op* op) {
                const auto [site, is_new] = sites.try_emplace(op);
                if (is_new) {
                    site->second = footprint.add_site(describe(*op, address + start));
                }
                footprint.add(static_cast<Usage>(usage), address + start, address + end,
                              site->second);
            });
        }
    };

    reads.for_each([&](u64 address, const ReadMarks& marks) {
        note({.bytes = marks.bytes, .op = marks.op});
        end_line(address);
    });
    lines.for_each([&](u64 address, const Line& line) {
        std::ranges::for_each(line.accesses(), note);
        for (const bool is_write : {false, true}) {
            for (const u32 word : Lanes(line.claimed[is_write ? 1 : 0])) {
                note(entry_for(line, is_write, word, code));
            }
        }
        end_line(address);
    });
    return footprint;
}

} // namespace gx::cpu
