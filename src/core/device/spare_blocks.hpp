#pragma once

#include "base/spin_lock.hpp"

#include <cuda.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace gx::core {

/// The last few blocks that were freed in one queue's order, and so can be reused in that order
/// with no call to the driver. A loop that allocates the same sizes each turn lives on them.
class SpareBlocks {
public:
    /// A block of exactly that size, or 0.
    CUdeviceptr take(std::uint64_t bytes) noexcept {
        const std::scoped_lock guard(lock_);
        const auto found = std::ranges::find(blocks_, bytes, &Block::bytes);
        return found != blocks_.end() ? std::exchange(*found, {}).address : 0;
    }

    /// Returns the block that must really be freed: this one, an older one, or 0.
    CUdeviceptr keep(CUdeviceptr address, std::uint64_t bytes) noexcept {
        if (bytes > largest) {
            return address;
        }
        const std::scoped_lock guard(lock_);
        auto place = std::ranges::find(blocks_, CUdeviceptr{0}, &Block::address);
        if (place == blocks_.end()) {
            place = blocks_.begin() + evictions_++ % blocks_.size();
        }
        return std::exchange(*place, {address, bytes}).address;
    }

    /// Any block, or 0 once there are none.
    CUdeviceptr take_any() noexcept {
        const std::scoped_lock guard(lock_);
        return std::exchange(*std::ranges::max_element(blocks_, {}, &Block::bytes), {}).address;
    }

private:
    struct Block {
        CUdeviceptr address = 0;
        std::uint64_t bytes = 0;
    };

    /// Beside the work on a larger block, the driver's call costs nothing.
    static constexpr std::uint64_t largest = std::uint64_t{16} << 20;

    SpinLock lock_;
    std::array<Block, 4> blocks_{};
    std::size_t evictions_ = 0;
};

} // namespace gx::core
