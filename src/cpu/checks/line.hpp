#pragma once

#include "base/spin_lock.hpp"
#include "cpu/checks/arena.hpp"
#include "cpu/checks/knowledge.hpp"

#include <algorithm>
#include <memory>
#include <span>

// The record of what threads have done to memory. It is kept by lines of 64 bytes, and by runs of
// lanes, so that a warp's usual access makes an entry or two and not 32.

namespace gx::cpu {

constexpr u32 line_bytes = 64;

/// One bit for each byte of a line.
using ByteMask = u64;

constexpr ByteMask bytes_from(u64 start, u64 count) {
    return ~ByteMask{0} >> (line_bytes - count) << start;
}

/// Each kind of read is followed by its kind of write.
enum class AccessKind : u8 {
    read,
    write,
    volatile_read, ///< Of data. One of a flag is an atomic_read.
    volatile_write,
    atomic_read,
    atomic_write,
    block_read, ///< An atomic on global memory whose scope is the block.
    block_write,
};

constexpr bool is_write(AccessKind kind) {
    return (static_cast<u8>(kind) & 1) != 0;
}

constexpr bool is_plain(AccessKind kind) {
    return kind <= AccessKind::write;
}

constexpr bool is_atomic(AccessKind kind) {
    return kind >= AccessKind::atomic_read;
}

/// A write that cannot race with another such of the same value.
constexpr bool is_store(AccessKind kind) {
    return is_write(kind) && !is_atomic(kind);
}

/// What some lanes of a warp did to a line with one op. Lane n's bytes start at origin + n *
/// stride.
struct LineAccess {
    ByteMask bytes = 0;       ///< Less those where a later access stands for this one.
    ByteMask overwritten = 0; ///< Where a store's value is no longer in memory.
    const Op* op = nullptr;
    Stamp stamp;
    Mask lanes = 0;
    s16 origin = 0;
    s8 stride = 0;
    u8 size = 0;
    AccessKind kind = AccessKind::read;
    bool is_signal = false; ///< See OpPlan.
    bool feeds_collective = false;

    u32 offset_of(u32 lane) const {
        return static_cast<u32>(origin + static_cast<s32>(lane) * stride);
    }
    ByteMask bytes_of(u32 lane) const { return bytes_from(offset_of(lane), size); }

    bool has_layout_of(const LineAccess& other) const {
        return origin == other.origin && stride == other.stride && size == other.size;
    }
};

struct Claims;

struct Line {
    ByteMask touched = 0; ///< By its entries.
    ByteMask written = 0;

    /// Where enough threads have done so that one more changes nothing. They are read without the
    /// lock.
    std::atomic<ByteMask> settled_reads = 0;
    std::atomic<ByteMask> settled_atomics = 0;

    LineAccess* entries = nullptr;
    Claims* claims = nullptr;
    u32 count = 0;
    u32 generation = 0;           ///< For shared memory, which barriers wipe clean.
    std::array<u16, 2> claimed{}; ///< The words that have a claim to read, and to write.
    u8 capacity_bits = 0;         ///< There is room for 2 to this power, if for any.
    SpinLock lock;                ///< For global memory.

    /// Oldest first.
    std::span<LineAccess> accesses() const { return {entries, count}; }

    /// Null for the kinds that never settle.
    std::atomic<ByteMask>* settled(AccessKind kind) {
        return kind == AccessKind::read           ? &settled_reads
               : kind == AccessKind::atomic_write ? &settled_atomics
                                                  : nullptr;
    }

    void add(const LineAccess& access, Arena& arena) {
        touched |= access.bytes;
        written |= is_write(access.kind) ? access.bytes : 0;
        if (entries == nullptr || count >> capacity_bits != 0) {
            // What is read is usually written next.
            capacity_bits += entries != nullptr || !is_write(access.kind) ? 1 : 0;
            auto* const room = arena.take<LineAccess>(std::size_t{1} << capacity_bits);
            std::uninitialized_copy_n(entries, count, room);
            entries = room;
        }
        std::construct_at(entries + count++, access);
    }

    void drop_empty_entries() {
        count -= static_cast<u32>(std::ranges::remove(accesses(), 0U, &LineAccess::bytes).size());
    }

    void clear() {
        touched = written = count = 0;
        settled_reads.store(0, std::memory_order_relaxed);
        settled_atomics.store(0, std::memory_order_relaxed);
    }
};

} // namespace gx::cpu
