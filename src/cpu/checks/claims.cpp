#include "cpu/checks/claims.hpp"

#include "cpu/machine/warp.hpp"

namespace gx::cpu {

LineAccess entry_for(const Line& line, bool is_write, u32 word, const Op* code) {
    const Claim claim = line.claims->by_word[is_write ? 1 : 0][word];
    const Op& op = code[claim.op()];
    const u32 size = u32{op.memory.size} * op.count;
    return {.bytes = bytes_from(u64{word} * Claims::word_bytes, Claims::word_bytes),
            .op = &op,
            .stamp = claim.stamp(),
            .lanes = lane_bit(claim.lane()),
            .origin = static_cast<s16>(word * Claims::word_bytes & (0 - size)),
            .size = static_cast<u8>(size),
            .kind = is_write ? AccessKind::write : AccessKind::read};
}

void revoke_claims(Line& line, ByteMask bytes, const Op* code, Arena& arena) {
    for (const bool is_write : {false, true}) {
        u16& claimed = line.claimed[is_write ? 1 : 0];
        for (const u32 word : Lanes(claimed)) {
            if ((bytes & bytes_from(u64{word} * Claims::word_bytes, Claims::word_bytes)) == 0) {
                continue;
            }
            claimed &= static_cast<u16>(~(1U << word));
            LineAccess entry = entry_for(line, is_write, word, code);
            // The words of one access make one entry again.
            if (const std::span<LineAccess> all = line.accesses();
                !all.empty() && all.back().op == entry.op && all.back().lanes == entry.lanes &&
                all.back().stamp == entry.stamp && all.back().has_layout_of(entry)) {
                entry.bytes |= all.back().bytes;
                --line.count;
            }
            line.add(entry, arena);
        }
    }
}

} // namespace gx::cpu
