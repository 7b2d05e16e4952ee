#include "core/device/spare_blocks.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

namespace gx::core {
namespace {

constexpr int sizes_per_octave = 8;

/// The power of two that sizes near `bytes` are multiples of. The driver rounds to 512 anyway.
int size_step_bits(std::uint64_t bytes) {
    return std::max(static_cast<int>(std::bit_width(bytes / sizes_per_octave)) - 1, 9);
}

} // namespace

std::uint64_t SpareBlocks::block_size_for(std::uint64_t bytes) noexcept {
    const std::uint64_t step = std::uint64_t{1} << size_step_bits(bytes);
    return bytes <= largest ? (bytes + step - 1) & ~(step - 1) : bytes;
}

std::size_t SpareBlocks::index_of(std::uint64_t bytes) noexcept {
    const int bits = size_step_bits(bytes);
    return (bits - size_step_bits(0)) * std::size_t{sizes_per_octave} + (bytes >> bits);
}

CUdeviceptr SpareBlocks::take(std::uint64_t bytes) noexcept {
    if (bytes > largest) {
        return 0;
    }
    const std::scoped_lock guard(lock_);
    std::vector<CUdeviceptr>& blocks = sizes_[index_of(bytes)].blocks;
    if (blocks.empty()) {
        return 0;
    }
    const CUdeviceptr address = blocks.back();
    blocks.pop_back();
    kept_bytes_ -= bytes;
    return address;
}

void SpareBlocks::keep(Block block, FunctionRef<void(Block)> give_back) noexcept {
    bool is_full = false;
    const auto store = [&] {
        const std::scoped_lock guard(lock_);
        Size& size = sizes_[index_of(block.bytes)];
        size.blocks.push_back(block.address);
        size.bytes = block.bytes;
        kept_bytes_ += block.bytes;
        is_full = kept_bytes_ > most_bytes_;
    };
    if (block.bytes > largest || !attempt(store)) {
        give_back(block);
    } else if (is_full) {
        shrink_to(most_bytes_, give_back);
    }
}

void SpareBlocks::shrink_to(std::uint64_t bytes, FunctionRef<void(Block)> give_back) noexcept {
    std::unique_lock guard(lock_);
    for (auto size = sizes_.rbegin(); size != sizes_.rend(); ++size) {
        while (kept_bytes_ > bytes && !size->blocks.empty()) {
            const Block block{size->blocks.back(), size->bytes};
            size->blocks.pop_back();
            kept_bytes_ -= block.bytes;
            guard.unlock();
            give_back(block);
            guard.lock();
        }
    }
}

} // namespace gx::core
