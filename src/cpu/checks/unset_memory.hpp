#pragma once

#include "cpu/checks/touch.hpp"
#include "cpu/checks/unset_registers.hpp"

#include <unordered_map>

namespace gx::cpu {

/// What is unset in the memory that one block reaches. Its shared and local memory have maps here,
/// like an allocation's SetBits.
class UnsetMemory {
public:
    explicit UnsetMemory(Block& block);

    void start_block();

    /// If not, some of the bytes may be set all the same.
    bool is_surely_set(const Touch& touch) const;

    /// Of a value of up to 8 bytes, which `reader` reads.
    Unset get(const Touch& touch, const std::byte* place, u32 bytes, const Op& reader) const;

    void mark_set(const Touch& touch);
    void put(const Touch& touch, const std::byte* place, u32 bytes, const Unset& value);

    // These take offsets into the lanes' stacks.
    void mark_stack(const Warp& warp, Mask lanes, u32 offset, u32 size, bool is_set);
    void copy_stack(const Warp& warp, Mask lanes, u32 to, u32 from, u32 size);

private:
    /// Where the map has `place`, or null if all of that memory counts as set.
    std::byte* map_at(const Touch& touch, const std::byte* place) const;
    std::byte* stack_map(const Warp& warp, u32 lane) const;

    Block& block_;
    Storage shared_map_;
    Storage stacks_map_;

    /// Where the unset values came from that have been stored in shared and local memory.
    std::unordered_map<const std::byte*, Unset> stored_;
};

} // namespace gx::cpu
