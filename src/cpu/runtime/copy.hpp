#pragma once

#include "cpu/runtime/memory.hpp"

namespace gx::cpu {

/// A box of bytes: its width in bytes, its rows and its slices.
struct Box {
    u64 width = 0;
    u64 height = 1;
    u64 depth = 1;

    bool empty() const { return width == 0 || height == 0 || depth == 0; }
};

/// Where a box lies.
struct Placement {
    u64 address = 0;
    u64 row_pitch = 0;
    u64 slice_pitch = 0;
    std::shared_ptr<Allocation> allocation; ///< Null for pageable host memory.

    /// Finds the allocation, and checks that the box is inside it.
    Placement& on_device(const Box& box);

    /// The same where the box lies in memory that the device knows.
    Placement& on_host(const Box& box);

    u64 span_of(const Box& box) const;
    std::byte* row(u64 y, u64 z) const;
    void throw_if_freed() const;

    /// Tells the check of streams, if it is on, that `actor` uses the box.
    void note_use(const Box& box, Usage usage, const char* actor) const;

    /// Tells the check of unset memory, if it is on, that the box has been written.
    void mark_set(const Box& box) const;
};

struct Copy {
    Placement to;
    Placement from;
    Box box;

    void operator()() const;
};

struct Fill {
    Placement to;
    Box box;
    u32 value = 0;
    u32 value_size = 1;

    void operator()() const;
};

/// Checks a fill of `height` rows of `count` values.
Fill make_fill(u64 address, u32 value, u32 value_size, u64 count, u64 height = 1, u64 pitch = 0);

} // namespace gx::cpu
