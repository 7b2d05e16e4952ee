#include "transfer/staging/blocking_stager.hpp"

#include "driver/capture.hpp"
#include "transfer/staging/copy_threads.hpp"

#include <algorithm>

namespace gx::transfer {
namespace {

/// A copy engine serves no other stream until the one that it is on runs dry. So a copy changes
/// streams after this much, and queues no more than this at once.
constexpr std::uint64_t turn_bytes = std::uint64_t{8} << 20;
constexpr std::uint64_t largest_piece = turn_bytes / 4;

} // namespace

/// What one copy needs of the driver.
struct BlockingStager::Lane {
    std::array<driver::OwnedStream, 2> streams;
    std::array<driver::OwnedEvent, Ring::most_slots> moved;
};

class BlockingStager::Run {
public:
    Run(const Bus& bus, Lane& lane, StagedCopy& copy, Direction direction, CUdeviceptr address)
        : bus_(bus), context_(bus.context()), lane_(lane), copy_(copy), direction_(direction),
          address_(address), threads_(copy_threads_for(copy.bytes())) {}

    void to_the_end() {
        copy_.set_moved(0);
        queue_pieces();
        if (direction_ == Direction::download) {
            rouse_copy_threads(threads_);
        }
        while (copy_.has_work() || moved_ != queued_) {
            if (copy_.has_work()) {
                work_for_a_spell(
                    threads_, [this] { return copy_.work_on_a_part(); }, [this] { keep_up(); });
            } else {
                context_.check(context_.api().EventSynchronize(event_of(moved_)), "copy");
                copy_.set_moved(++moved_);
            }
            queue_pieces();
        }
    }

    /// After a failure, keeps what is still queued from reaching the slots' next user.
    void settle() noexcept {
        for (const driver::OwnedStream& stream : lane_.streams) {
            if (stream) {
                context_.api().StreamSynchronize(stream.get());
            }
        }
    }

private:
    void keep_up() {
        while (moved_ != queued_ && has_happened(event_of(moved_))) {
            copy_.set_moved(++moved_);
        }
        queue_pieces();
    }

    void queue_pieces() {
        while (may_queue_next()) {
            const auto [slot, offset] = copy_.piece(queued_);
            CUstream stream = stream_for(offset);
            if (copy_.piece_count() == 1) {
                bus_.move_now(stream, direction_, address_, slot);
            } else {
                bus_.move(stream, direction_, address_ + offset, slot);
            }
            context_.check(context_.api().EventRecord(event_of(queued_), stream), "copy");
            ++queued_;
        }
    }

    bool may_queue_next() {
        return queued_ != copy_.piece_count() &&
               copy_.count_done() >= copy_.needed_before(queued_) &&
               copy_.piece(queued_).offset - copy_.piece(moved_).offset < turn_bytes;
    }

    bool has_happened(CUevent event) const {
        return driver::is_ready(context_, context_.api().EventQuery(event), "copy");
    }

    CUstream stream_for(std::uint64_t offset) {
        driver::OwnedStream& stream = lane_.streams[offset / turn_bytes % 2];
        if (!stream) {
            stream = driver::make_stream(context_);
        }
        return stream.get();
    }

    CUevent event_of(std::uint64_t piece) {
        driver::OwnedEvent& event = lane_.moved[piece % lane_.moved.size()];
        if (!event) {
            event = driver::make_event(context_);
        }
        return event.get();
    }

    const Bus& bus_;
    const driver::PrimaryContext& context_;
    Lane& lane_;
    StagedCopy& copy_;
    Direction direction_;
    CUdeviceptr address_;
    unsigned threads_;
    std::uint64_t queued_ = 0;
    std::uint64_t moved_ = 0;
};

BlockingStager::BlockingStager(const Bus& bus, PinnedPool& pool) : bus_(bus), pool_(pool) {}

BlockingStager::~BlockingStager() = default;

void BlockingStager::upload(CUdeviceptr to, std::uint64_t bytes, HostWork fill) {
    copy(Direction::upload, to, bytes, std::move(fill));
}

void BlockingStager::download(CUdeviceptr from, std::uint64_t bytes, HostWork drain) {
    copy(Direction::download, from, bytes, std::move(drain));
}

void BlockingStager::copy(Direction direction, CUdeviceptr address, std::uint64_t bytes,
                          HostWork work) {
    if (bytes == 0) {
        return;
    }
    const Ring ring(direction, bytes, largest_piece);
    // A program that copies little is spared the time that pinning a large chunk takes.
    const bool is_little = ring.bytes <= PinnedPool::chunk_bytes(PinnedPool::Size::small) / 2;
    const PinnedPool::Block block = pool_.take(
        ring.bytes, is_little ? PinnedPool::Size::small : PinnedPool::Size::large, ring.place);
    StagedCopy staged(direction, bytes, ring, block.data(), std::move(work));
    const driver::BesideCaptures current(bus_.context());
    std::list<Lane> lane = take_lane();
    Run run(bus_, lane.front(), staged, direction, address);
    try {
        run.to_the_end();
    } catch (...) {
        run.settle();
        throw;
    }
    const std::scoped_lock lock(mutex_);
    idle_lanes_.splice(idle_lanes_.begin(), lane);
}

/// In a list of its own, so that giving it back cannot fail.
std::list<BlockingStager::Lane> BlockingStager::take_lane() {
    std::list<Lane> lane;
    const std::scoped_lock lock(mutex_);
    if (idle_lanes_.empty()) {
        lane.emplace_back();
    } else {
        lane.splice(lane.end(), idle_lanes_, idle_lanes_.begin());
    }
    return lane;
}

} // namespace gx::transfer
