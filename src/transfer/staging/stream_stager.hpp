#pragma once

#include "transfer/staging/gated_copy.hpp"

namespace gx::transfer {

class Gatekeeper;

/// What a stream keeps for its staged copies.
struct StreamStaging {
    std::mutex queuing;
    std::weak_ptr<StreamRing> ring; ///< Lives while a copy is queued.
};

/// Queues copies of ordinary memory on a stream without waiting for it, which the driver would do.
class StreamStager {
public:
    StreamStager(const Bus& bus, PinnedPool& pool);
    ~StreamStager();

    StreamStager(const StreamStager&) = delete;
    StreamStager& operator=(const StreamStager&) = delete;

    /// `work` runs once the stream has got there, and must not throw. If this throws, or once the
    /// device's fault has been reported, it does not run any more.
    void queue(CUstream stream, StreamStaging& staging, Direction direction, CUdeviceptr address,
               std::uint64_t bytes, HostWork work);

private:
    std::shared_ptr<StreamRing> memory_for(StreamStaging& staging, Ring ring);

    const Bus& bus_;
    PinnedPool& pool_;
    Gates gates_;
    Gatekeeper& gatekeeper_;
};

} // namespace gx::transfer
