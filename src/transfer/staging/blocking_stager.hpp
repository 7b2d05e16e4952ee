#pragma once

#include "transfer/staging/bus.hpp"
#include "transfer/staging/pinned_pool.hpp"

namespace gx::transfer {

/// Moves ordinary memory at close to the bus's speed, while the caller waits. The caller works on
/// parts like the other threads, and between them gives the device its next pieces.
///
/// Any number of threads may call at once. The device's range must be idle.
class BlockingStager {
public:
    BlockingStager(const Bus& bus, PinnedPool& pool);
    ~BlockingStager();

    void upload(CUdeviceptr to, std::uint64_t bytes, HostWork fill);
    void download(CUdeviceptr from, std::uint64_t bytes, HostWork drain);

private:
    struct Lane;
    class Run;

    void copy(Direction direction, CUdeviceptr address, std::uint64_t bytes, HostWork work);
    std::list<Lane> take_lane();

    const Bus& bus_;
    PinnedPool& pool_;
    std::mutex mutex_;
    std::list<Lane> idle_lanes_;
};

} // namespace gx::transfer
