#pragma once

#include "cpu/machine/launch.hpp"
#include "cpu/machine/warp.hpp"

namespace gx::cpu {

/// Consecutive generic addresses that may be accessed.
struct Region {
    u64 begin = 0;
    u64 size = 0;
    std::byte* data = nullptr;
    bool is_writable = false;

    bool holds(u64 address, u64 bytes) const {
        return address - begin < size && bytes <= size - (address - begin);
    }
};

/// All the memory that a block's threads can reach.
class BlockMemory {
public:
    BlockMemory(const Launch& launch, const Context& context);

    /// Readies it for another block of the grid.
    void reset();

    /// Forgets the allocations that it has found, if any may have been freed.
    void refresh();

    /// The region around `address`, or an empty one. Local memory is left to the caller.
    const Region& region_at(u64 address, u8 cache_line) {
        Region& cached = cache_[cache_line % cache_lines];
        if (address - cached.begin >= cached.size) {
            cached = find(address);
        }
        return cached;
    }

    /// The bytes of one lane's access. Throws a Fault unless it is in bounds and aligned.
    std::byte* resolve(const Warp& warp, u32 lane, u64 address, u64 size, u64 alignment,
                       Access access);

    bool is_shared(const std::byte* place) const {
        return reinterpret_cast<u64>(place) - reinterpret_cast<u64>(shared_.data()) <
               shared_.size();
    }

    const Storage& shared() const { return shared_; }

    /// "byte 4 of the shared variable 'tile'"
    std::string describe_shared_byte(const std::byte* place) const;

    /// Where a shared variable of the program lies in the shared window.
    u32 shared_offset(u32 variable) const { return shared_offsets_.at(variable); }

private:
    struct SharedRegion {
        Region region;
        const std::string* name; ///< Null for dynamic shared memory.

        std::string describe() const;
    };

    static constexpr u32 cache_lines = 64;

    void lay_out_shared_memory();
    Region find(u64 address);
    Region find_global(u64 address);
    bool may_reach(const Allocation& allocation) const;
    std::string describe(const Warp& warp, u64 address) const;
    std::string describe_shared(u64 address) const;

    const Launch& launch_;
    const Context& context_;
    std::array<Region, cache_lines> cache_;
    std::map<u64, std::shared_ptr<Allocation>, std::greater<>> found_;
    u64 frees_seen_ = 0;
    std::map<u32, u32> shared_offsets_;
    std::vector<SharedRegion> shared_regions_;
    Storage shared_;
};

} // namespace gx::cpu
