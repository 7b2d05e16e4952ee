#include "transfer/staging/stream_stager.hpp"

#include "driver/capture.hpp"
#include "transfer/staging/gatekeeper.hpp"

#include <algorithm>
#include <bit>

namespace gx::transfer {
namespace {

/// Small pieces keep the ring in the cache. But each takes 3 microseconds to queue, and the
/// driver's queue holds about 500.
std::uint64_t largest_piece_for(std::uint64_t bytes) {
    constexpr std::uint64_t pieces = 64;
    return std::clamp<std::uint64_t>(std::bit_ceil(bytes / pieces), 2 << 20, 32 << 20);
}

} // namespace

StreamStager::StreamStager(const Bus& bus, PinnedPool& pool)
    : bus_(bus), pool_(pool), gates_(bus.context()), gatekeeper_(Gatekeeper::instance()) {
    // After a fault no stream comes to its gates, and whoever hears of it may free its memory.
    // Dismissal calls this too, for the copies whose end the gatekeeper has yet to notice.
    bus.context().faults().watch(this, [this](const driver::FaultWatch::Fault&) {
        gatekeeper_.abandon([this](const GatedCopy& copy) { return &copy.bus() == &bus_; });
    });
}

StreamStager::~StreamStager() {
    bus_.context().faults().dismiss(this);
}

void StreamStager::queue(CUstream stream, StreamStaging& staging, Direction direction,
                         CUdeviceptr address, std::uint64_t bytes, HostWork work) {
    const driver::PrimaryContext& context = bus_.context();
    const driver::BesideCaptures current(context);
    if (driver::is_being_captured(context, stream)) {
        fail(Status::state, "A copy of host memory that is not pinned cannot be part of another "
                            "library's stream capture. Pin the memory, or copy it before.");
    }
    const Ring ring(direction, bytes, largest_piece_for(bytes));
    const std::scoped_lock lock(staging.queuing);
    const auto copy = std::make_shared<GatedCopy>(gates_, bus_, memory_for(staging, ring), ring,
                                                  direction, bytes, std::move(work));
    try {
        if (bytes <= small_copy_bytes && bus_.takes_short_cuts() &&
            driver::is_idle(context, stream)) {
            copy->start_at_once();
        }
        // First, because queuing blocks once the driver's queue is full, until some pieces pass.
        gatekeeper_.add(copy);
        copy->queue(stream, address);
    } catch (...) {
        // The caller may now free its memory, so no piece may still be queued.
        context.api().StreamSynchronize(stream);
        gatekeeper_.abandon([&](const GatedCopy& other) { return &other == copy.get(); });
        staging.ring.reset();
        throw;
    }
}

std::shared_ptr<StreamRing> StreamStager::memory_for(StreamStaging& staging, Ring ring) {
    std::shared_ptr<StreamRing> memory = staging.ring.lock();
    if (!memory || memory->block.size() < ring.bytes) {
        memory = std::make_shared<StreamRing>(pool_, ring);
        staging.ring = memory;
    }
    return memory;
}

} // namespace gx::transfer
