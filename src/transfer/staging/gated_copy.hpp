#pragma once

#include "transfer/staging/bus.hpp"
#include "transfer/staging/gates.hpp"

#include <memory>

namespace gx::transfer {

/// A ring's memory and signals. Copies on one stream may share it, since they run in turn.
struct StreamRing {
    StreamRing(PinnedPool& pool, const Ring& ring);

    PinnedPool::Block block;
    std::uint32_t next_start; ///< Where the signals will stand after the copies queued so far.
};

/// A staged copy whose pieces are all queued on a stream at once, with gates between them.
///
/// So the host's part needs no call to the driver. One might never return: it can be stuck behind
/// the waiting stream, in a queue that they share or at a lock that another thread holds.
class GatedCopy {
public:
    GatedCopy(const Gates& gates, const Bus& bus, std::shared_ptr<StreamRing> memory, Ring ring,
              Direction direction, std::uint64_t bytes, HostWork work);

    const Bus& bus() const noexcept { return bus_; }
    StagedCopy& staged() noexcept { return staged_; }

    // For the thread that queues it, with the context current.

    /// For a copy of one piece on an idle stream, before anyone else knows of it.
    void start_at_once();
    void queue(CUstream stream, CUdeviceptr address) const;

    // For the thread that serves it.

    /// Reads the stream's signal, and sets the host's. Returns whether either had changed.
    bool exchange_signals() noexcept;
    bool has_ended() const noexcept { return steps_seen_ == last_step(); }

    /// Lets the stream through whatever gates are left. The host does no more.
    void abandon() noexcept;

private:
    /// The stream's steps: it arrives, moves each piece, and passes the last gate.
    std::uint64_t last_step() const noexcept { return staged_.piece_count() + 2; }
    std::uint32_t signal_for(std::uint64_t count) const noexcept;
    void queue_pieces(CUstream stream, CUdeviceptr address) const;
    Gate gate_after(std::uint64_t moved, std::uint64_t needed) const noexcept;

    const Gates& gates_;
    const Bus& bus_;
    std::shared_ptr<StreamRing> memory_;
    Signals& signals_;
    Direction direction_;
    StagedCopy staged_;
    std::uint32_t start_;
    bool is_started_ = false;
    std::uint64_t steps_seen_ = 0;
    std::uint64_t pieces_signalled_ = 0;
};

} // namespace gx::transfer
