#pragma once

#include "cpu/checks/touch.hpp"

// Where a warp's lanes are scattered, each would need an entry of its own in another line. But most
// such words are used by one thread alone. It claims them, at 8 bytes for a read or a write, and
// claims become entries only if another thread comes.

namespace gx::cpu {

/// A plain access by the kernel's own code, packed as its thread, its time and its op.
class Claim {
public:
    static bool can_stand_for(Stamp stamp, std::size_t op) {
        return stamp.block >> block_bits == 0 && stamp.clock >> clock_bits == 0 &&
               op >> op_bits == 0;
    }

    Claim() = default;

    /// That of lane 0.
    Claim(Stamp stamp, std::size_t op)
        : bits_((((u64{stamp.block} * warp_size + stamp.warp) * warp_size) << clock_bits |
                 stamp.clock)
                    << op_bits |
                op) {}

    Claim of_lane(u32 lane) const { return Claim(bits_ | u64{lane} << thread_shift); }

    bool has_thread_of(Claim other) const { return (bits_ ^ other.bits_) >> thread_shift == 0; }
    u32 lane() const { return (bits_ >> thread_shift) % warp_size; }
    u32 op() const { return bits_ % (1U << op_bits); }

    Stamp stamp() const {
        const u64 warp = (bits_ >> thread_shift) / warp_size;
        return {static_cast<u32>(warp / warp_size),
                static_cast<u32>((bits_ >> op_bits) % (1U << clock_bits)),
                static_cast<u8>(warp % warp_size)};
    }

private:
    static constexpr u32 block_bits = 24;
    static constexpr u32 clock_bits = 14;
    static constexpr u32 op_bits = 16;
    static constexpr u32 thread_shift = clock_bits + op_bits;

    explicit Claim(u64 bits) : bits_(bits) {}

    u64 bits_;
};

/// A line's claims: by whether they are writes, and then by word. The line says which hold.
struct Claims {
    static constexpr u32 word_bytes = 4;
    static constexpr u32 words = line_bytes / word_bytes;

    std::array<std::array<Claim, words>, 2> by_word;
};

/// Claims the words of a plain access to global memory, if it is scattered. Returns the lanes that
/// need entries instead.
Mask claim_words(const Warp& warp, const LineAccess& access, const Touch& touch,
                 const ThreadOrder& order, Arena& arena);

/// The entry that a claim stands for. `code` is the kernel's.
LineAccess entry_for(const Line& line, bool is_write, u32 word, const Op* code);

/// Turns the claims on any of `bytes` into entries.
void revoke_claims(Line& line, ByteMask bytes, const Op* code, Arena& arena);

} // namespace gx::cpu
