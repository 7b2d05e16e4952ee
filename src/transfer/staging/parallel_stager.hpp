#pragma once

#include "base/function_ref.hpp"
#include "driver/owned.hpp"

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace gx::transfer {

/// Moves pageable memory at close to the bus's speed. Each thread works a lane of two pinned slots,
/// and fills or drains one while the device copies the other. The lanes share one stream, since the
/// copy engine loses time on switching between several.
///
/// Any number of threads may call at once. The device's range must be idle, and a call returns
/// once the data has arrived.
class ParallelStager {
public:
    /// Fills or drains the piece that starts `offset` bytes into the transfer. Pieces start at
    /// multiples of 4096, and are handed to several threads at once, in any order.
    using Piece = FunctionRef<void(std::span<std::byte> slot, std::uint64_t offset)>;

    explicit ParallelStager(const driver::PrimaryContext& context);
    ~ParallelStager();

    void upload(CUdeviceptr to, std::uint64_t bytes, Piece fill);
    void download(CUdeviceptr from, std::uint64_t bytes, Piece drain);

private:
    class Lane;
    struct Job;

    void run(Job& job, void (Lane::*work)(Job&));
    std::unique_ptr<Lane> take_lane(bool may_wait);
    void give_back(std::unique_ptr<Lane> lane) noexcept;

    const driver::PrimaryContext& context_;
    driver::OwnedStream stream_;
    std::mutex mutex_;
    std::condition_variable lane_returned_;
    std::vector<std::unique_ptr<Lane>> idle_lanes_;
    unsigned lanes_in_use_ = 0;
};

} // namespace gx::transfer
