#include "cpu/checks/claims.hpp"

#include <cstring>
#include <xmmintrin.h>

namespace gx::cpu {
namespace {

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

// These take `count` words from `word` on.

bool is_claimed(const Line& line, bool is_write, u32 word, u32 count) {
    return (line.claimed[is_write ? 1 : 0] >> word) % (1U << count) != 0;
}

bool are_claims_only_of(Claim thread, const Line& line, u32 word, u32 count) {
    for (u32 index = word; index < word + count; ++index) {
        for (const bool is_write : {false, true}) {
            if (is_claimed(line, is_write, index, 1) &&
                !line.claims->by_word[is_write ? 1 : 0][index].has_thread_of(thread)) {
                return false;
            }
        }
    }
    return true;
}

void add_claims(Claim claim, Line& line, bool is_write, u32 word, u32 count, Arena& arena) {
    if (line.claims == nullptr) {
        line.claims = new (arena.take<Claims>(1)) Claims;
    }
    line.claimed[is_write ? 1 : 0] |= static_cast<u16>(((1U << count) - 1) << word);
    std::fill_n(&line.claims->by_word[is_write ? 1 : 0][word], count, claim);
}

template <u32 words, bool is_write>
[[gnu::flatten, gnu::noinline]] Mask claim_each(const Warp& warp, const LineAccess& access,
                                                const Touch& touch, Claim first,
                                                const ThreadOrder& order, Arena& arena) {
    // Finding them all first lets their cache misses overlap.
    std::array<Line*, warp_size> lines;
    for (const u32 lane : Lanes(access.lanes)) {
        lines[lane] = &touch.memory->lines.at(touch.spread.place(lane), arena);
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
            order.is_current(line.claims->by_word[1][word].stamp())) {
            continue;
        }
        add_claims(own, line, is_write, word, words, arena);
        for (u32 element = 0; is_write && element < op.count; ++element) {
            const u64 value = warp.value(op.in[1 + element], lane);
            std::memcpy(place + u64{element} * op.memory.size, &value, op.memory.size == 4 ? 4 : 8);
        }
    }
    return refused;
}

} // namespace

Mask claim_words(const Warp& warp, const LineAccess& access, const Touch& touch,
                 const ThreadOrder& order, Arena& arena) {
    const Function& function = *warp.frame().function;
    const auto index = static_cast<std::size_t>(access.op - function.code.data());
    if (!is_scattered(touch) || !function.is_kernel ||
        access.op->memory.size < Claims::word_bytes || !Claim::can_stand_for(access.stamp, index)) {
        return access.lanes;
    }
    const Claim first(access.stamp, index);
    const auto with_words = [&]<u32 words>() {
        return is_write(access.kind)
                   ? claim_each<words, true>(warp, access, touch, first, order, arena)
                   : claim_each<words, false>(warp, access, touch, first, order, arena);
    };
    switch (access.size / Claims::word_bytes) {
    case 1: return with_words.operator()<1>();
    case 2: return with_words.operator()<2>();
    case 4: return with_words.operator()<4>();
    default: return access.lanes;
    }
}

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
