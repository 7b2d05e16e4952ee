#pragma once

#include "cpu/runtime/checking.hpp"
#include "cpu/runtime/footprint.hpp"
#include "cpu/runtime/set_bits.hpp"

#include <atomic>
#include <memory>
#include <string>

// The process's one address space. A device address is the host address of the same bytes.

namespace gx::cpu {

enum class MemoryKind : u8 {
    device,
    pooled,
    managed,
    pinned,
    registered,
    variable,
    constant,
    heap, ///< From malloc in a kernel.
    array,
};

struct Pool {
    int device = 0;
    u64 handle = 0;
    std::atomic<bool> open_to_peer = false;
};

/// Holding one keeps its bytes valid on the host, even after it is freed.
struct Allocation {
    Allocation(MemoryKind memory_kind, int owner) : kind(memory_kind), device(owner) {}
    ~Allocation();

    bool on_host() const { return kind == MemoryKind::pinned || kind == MemoryKind::registered; }
    std::byte* data() const { return reinterpret_cast<std::byte*>(address); }

    bool holds(u64 start, u64 bytes) const {
        return start - address <= size && bytes <= size - (start - address);
    }

    const MemoryKind kind;
    const int device;
    u64 address = 0;
    u64 size = 0;
    std::string name;
    std::shared_ptr<Pool> pool;
    Storage storage;
    std::atomic<bool> freed = false;
    std::atomic<bool> free_is_queued = false;

    // For the checks.
    std::unique_ptr<SetBits> set_bits; ///< Null if all of it counts as set.
    std::vector<ArgumentArray> parts;  ///< The arrays of a Run or a mirror, by address.
    RecentUses recent_uses;
    std::atomic<bool> holds_signals =
        false; ///< Which order its uses in a way that is not followed.
};

struct AllocationRequest {
    MemoryKind kind;
    int device;
    u64 size;
    u64 alignment = limits::texture_alignment;
    std::string name;
    std::shared_ptr<Pool> pool;
    bool starts_unset = false; ///< Whether to follow which of its bits have been set.
};

std::shared_ptr<Allocation> allocate(AllocationRequest request);
void register_host_memory(int device, u64 address, u64 size);
void free_allocation(Allocation& allocation) noexcept;
void free_all_allocations(int device) noexcept;

/// The live allocation that holds `address`, or null.
std::shared_ptr<Allocation> find_allocation(u64 address);

/// The one that holds the whole range. Throws if there is none.
std::shared_ptr<Allocation> allocation_holding(u64 address, u64 size);

/// Changes whenever memory is freed.
u64 count_of_frees();

u64 total_memory();
u64 free_memory(int device);
u64 heap_in_use(int device);

/// "an allocation of 132 bytes at 0x55d0c8a41c00"
std::string describe_allocation(const Allocation& allocation);

/// "4 bytes past the end of <what>", for an address that is in or near `what`.
std::string describe_position(u64 address, u64 start, u64 size, const std::string& what);

/// A sentence on where `address` lies from the nearest allocation, live or lately freed.
std::string describe_address(u64 address);

} // namespace gx::cpu
