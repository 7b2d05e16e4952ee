#pragma once

#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"

#include <cuda.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace gx::core {

struct Block {
    CUdeviceptr address = 0;
    std::uint64_t bytes = 0;
};

/// Small blocks that no work uses any more, kept so that reusing one needs no call to the driver.
class SpareBlocks {
public:
    /// Beside the work on a larger block, the driver's call costs nothing.
    static constexpr std::uint64_t largest = std::uint64_t{16} << 20;

    /// Mixed sizes need a few blocks of each, so a large device keeps more.
    explicit SpareBlocks(std::uint64_t device_bytes) noexcept
        : most_bytes_(std::max(std::uint64_t{64} << 20, device_bytes / 128)) {}

    /// Rounds up by at most an eighth, or to 512, so that a block serves many sizes.
    static std::uint64_t block_size_for(std::uint64_t bytes) noexcept;

    /// A block of that rounded size, or 0.
    CUdeviceptr take(std::uint64_t bytes) noexcept;

    /// Passes to `give_back` whatever there is no room for, the largest blocks first.
    void keep(Block block, FunctionRef<void(Block)> give_back) noexcept;

    void clear(FunctionRef<void(Block)> give_back) noexcept { shrink_to(0, give_back); }

private:
    struct Size {
        std::uint64_t bytes = 0;
        std::vector<CUdeviceptr> blocks;
    };

    static std::size_t index_of(std::uint64_t bytes) noexcept;
    void shrink_to(std::uint64_t bytes, FunctionRef<void(Block)> give_back) noexcept;

    const std::uint64_t most_bytes_;
    SpinLock lock_;
    std::array<Size, 105> sizes_; ///< Up to the index of `largest`.
    std::uint64_t kept_bytes_ = 0;
};

} // namespace gx::core
