#pragma once

#include "cpu/runtime/limits.hpp"

#include <array>

namespace gx::cpu {

class Warp;
struct Op;

/// One bit for each lane of a warp.
using Mask = u32;
constexpr Mask all_lanes = ~Mask{0};

enum class Bank : u8 {
    none,
    frame,     ///< The registers of one call.
    constant,  ///< The module's immediate values, repeated for each lane.
    warp,      ///< Special registers that differ between warps.
    block,     ///< Special registers and shared variables' addresses, the same for each lane.
    parameter, ///< The values that a kernel loads from its parameters, repeated for each lane.
    count,
};

/// Where 32 lanes' values lie, side by side. A value takes 64 bits if `wide`, and otherwise 32,
/// of which an 8 or 16-bit value defines only its own. A predicate is all zeros or all ones.
struct Slot {
    u32 offset = 0; ///< In bytes. Until a frame is laid out, a register's number.
    Bank bank = Bank::none;
    bool wide = false;

    constexpr u32 bytes() const { return warp_size * (wide ? 8 : 4); }
    bool operator==(const Slot&) const = default;
};

constexpr u32 narrow_slot_bytes = Slot{}.bytes();

/// Executes an op for the warp's active lanes.
using Handler = void (*)(Warp&, const Op&);

/// Where control goes after an op.
enum class Flow : u8 {
    next,
    pause, ///< To the next op, though other lanes may run first, or join in.
    jump,
    branch,
    leave,
};

/// What an op does, as far as the checks need to know.
enum class Role : u8 {
    // These give values that depend on their inputs alone.
    arithmetic,
    sum,
    difference,
    comparison,
    bits, ///< Moves or masks bits, as packing a struct does.
    choice,
    copy,

    control, ///< Its inputs decide what happens.
    branch,
    call,
    return_to_caller,
    grow_stack,

    load,
    store,
    atomic,
    surface_load,
    surface_store,
    fetch,
    fence,

    barrier,
    warp_barrier,
    shuffle,
    vote,
};

enum class Ordering : u8 {
    weak,
    as_volatile,
    relaxed,
    acquire,
    release,
    acquire_release,
    unstated, ///< That of atomicAdd and its kin, which is relaxed.
};

/// What the checks need to know of an access or a fence.
struct MemoryTraits {
    u8 size : 6;          ///< Of one element.
    bool is_global : 1;   ///< Whether it names that state space, and so can reach no other.
    bool is_exchange : 1; ///< For an atomic: whether it ignores what was there.
    Ordering ordering : 4;
    bool is_block_scoped : 1;
    bool is_signed : 1;
    bool is_float : 1;
    bool is_aligned : 1; ///< For a barrier: whether all threads must come by this very op.
};

/// How many address registers a warp remembers the shape of. See AddressPattern.
constexpr u8 patterns_per_warp = 8;

/// A decoded step. An instruction becomes one or several.
struct Op {
    static constexpr u8 no_pattern = 0xFF;

    Handler run = nullptr;
    std::array<Slot, 5> in;
    std::array<Slot, 4> out;
    u64 immediate = 0;
    u64 window = 0;           ///< What makes an address of this op's state space generic.
    Handler finish = nullptr; ///< The second half of a collective, once its lanes have met.
    s32 target = 0;           ///< A label, and after layout, the distance to it in ops.
    u32 origin = 0;           ///< An index into the function's origins.
    u8 count = 1;             ///< A vector's elements.
    u8 cache_line = 0;        ///< Where a memory op remembers the region that it used last.
    u8 pattern = no_pattern; ///< Which of the warp's patterns is of a memory op's address register.
    bool renews_pattern = true;
    Flow flow = Flow::next;
    Role role = Role::arithmetic;
    MemoryTraits memory{};
};

/// Generic addresses of what is not in the host's address space, which ends below them.
namespace window {

constexpr u64 size = u64{1} << 32;
constexpr u64 shared = (u64{1} << 47) + 2 * size;
constexpr u64 local = shared + 2 * size;
constexpr u64 parameters = local + 2 * size;
constexpr u64 functions = parameters + 2 * size;

constexpr bool holds(u64 window, u64 address) {
    return address - window < size;
}

} // namespace window

/// The slots of Bank::warp.
enum class WarpRegister : u32 { tid_x, tid_y, tid_z, warp_id, count };

/// The first slots of Bank::block. The addresses of the module's shared variables follow.
enum class BlockRegister : u32 {
    ntid_x,
    ntid_y,
    ntid_z,
    ctaid_x,
    ctaid_y,
    ctaid_z,
    nctaid_x,
    nctaid_y,
    nctaid_z,
    grid_id,
    multiprocessor,
    dynamic_shared_size,
    total_shared_size,
    workspace_high,
    workspace_low,
    count,
};

constexpr Slot slot_of(WarpRegister name, u32 axis = 0) {
    return {(static_cast<u32>(name) + axis) * narrow_slot_bytes, Bank::warp};
}

constexpr Slot slot_of(BlockRegister name, u32 axis = 0) {
    return {(static_cast<u32>(name) + axis) * narrow_slot_bytes, Bank::block};
}

constexpr Slot shared_address_slot(u32 variable, bool wide) {
    const Slot narrow = slot_of(BlockRegister::count, 3 * variable);
    return wide ? Slot{narrow.offset + narrow_slot_bytes, Bank::block, true} : narrow;
}

} // namespace gx::cpu
