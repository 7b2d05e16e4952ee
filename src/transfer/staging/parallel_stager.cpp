#include "transfer/staging/parallel_stager.hpp"

#include "base/arithmetic.hpp"
#include "transfer/staging/copy_threads.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

namespace gx::transfer {
namespace {

/// Slots that fit in a core's own cache are slow for the device to reach there.
constexpr std::uint64_t lane_slot_bytes = std::uint64_t{2} << 20;

/// Each piece costs calls to the driver, so there are just enough to share out and to overlap.
std::uint64_t piece_size(std::uint64_t bytes, unsigned threads) {
    constexpr std::uint64_t smallest = std::uint64_t{128} << 10;
    constexpr unsigned least_pieces = 6;
    const std::uint64_t even = align_up(divide_up(bytes, std::max(threads, least_pieces)), 4096);
    return std::clamp(even, smallest, lane_slot_bytes);
}

} // namespace

struct ParallelStager::Job {
    struct Range {
        std::uint64_t offset;
        std::uint64_t size;
    };

    CUdeviceptr address;
    std::uint64_t bytes;
    Piece handle;
    unsigned threads = copy_threads_for(bytes);
    std::uint64_t step = piece_size(bytes, threads);
    std::atomic<std::uint64_t> next = 0;

    std::optional<Range> take() {
        const std::uint64_t offset = next.fetch_add(step);
        if (offset >= bytes) {
            return std::nullopt;
        }
        return Range{offset, std::min(step, bytes - offset)};
    }

    bool is_all_taken() const { return next >= bytes; }
    void abandon() { next = bytes; }
};

class ParallelStager::Lane {
public:
    Lane(const driver::PrimaryContext& context, CUstream stream)
        : context_(context), api_(context.api()),
          memory_(driver::make_pinned(context, 2 * lane_slot_bytes)),
          copied_{driver::make_event(context), driver::make_event(context)}, stream_(stream) {}

    void upload(Job& job) {
        unsigned turn = 0;
        for (; const auto range = job.take(); ++turn) {
            if (turn >= 2) {
                wait_for(turn);
            }
            const std::span<std::byte> piece = slot(turn).first(range->size);
            job.handle(piece, range->offset);
            check(api_.MemcpyHtoDAsync(job.address + range->offset, piece.data(), piece.size(),
                                       stream_));
            mark(turn);
        }
        if (turn != 0) {
            wait_for(turn - 1);
        }
    }

    void download(Job& job) {
        auto arriving = request(job, 0);
        for (unsigned turn = 0; arriving; ++turn) {
            const auto following = request(job, turn + 1);
            wait_for(turn);
            job.handle(slot(turn).first(arriving->size), arriving->offset);
            arriving = following;
        }
    }

    /// After a failure, keeps what is still queued from reaching the lane's next user.
    void settle() noexcept {
        attempt([this] {
            const driver::Current current(context_);
            api_.StreamSynchronize(stream_);
        });
    }

private:
    std::optional<Job::Range> request(Job& job, unsigned turn) {
        const auto range = job.take();
        if (range) {
            check(api_.MemcpyDtoHAsync(slot(turn).data(), job.address + range->offset, range->size,
                                       stream_));
            mark(turn);
        }
        return range;
    }

    std::span<std::byte> slot(unsigned turn) const {
        return {static_cast<std::byte*>(memory_.get()) + turn % 2 * lane_slot_bytes,
                lane_slot_bytes};
    }

    void mark(unsigned turn) { check(api_.EventRecord(copied_[turn % 2].get(), stream_)); }
    void wait_for(unsigned turn) { check(api_.EventSynchronize(copied_[turn % 2].get())); }
    void check(CUresult result) const { context_.check(result, "copy"); }

    const driver::PrimaryContext& context_;
    const driver::Api& api_;
    driver::OwnedPinned memory_;
    std::array<driver::OwnedEvent, 2> copied_;
    CUstream stream_;
};

ParallelStager::ParallelStager(const driver::PrimaryContext& context)
    : context_(context), stream_(driver::make_stream(context)) {
    idle_lanes_.reserve(most_copy_threads);
}

ParallelStager::~ParallelStager() = default;

void ParallelStager::upload(CUdeviceptr to, std::uint64_t bytes, Piece fill) {
    Job job{to, bytes, fill};
    run(job, &Lane::upload);
    context_.count(driver::Counter::uploaded_bytes, bytes);
}

void ParallelStager::download(CUdeviceptr from, std::uint64_t bytes, Piece drain) {
    Job job{from, bytes, drain};
    run(job, &Lane::download);
    context_.count(driver::Counter::downloaded_bytes, bytes);
}

void ParallelStager::run(Job& job, void (Lane::*work)(Job&)) {
    work_together(job.threads, [&](bool is_caller) {
        if (job.is_all_taken()) {
            return;
        }
        std::unique_ptr<Lane> lane;
        if (is_caller) {
            lane = take_lane(true);
        } else if (!attempt([&] { lane = take_lane(false); }) || !lane) {
            return;
        }
        try {
            const driver::Current current(context_);
            (lane.get()->*work)(job);
        } catch (...) {
            job.abandon();
            lane->settle();
            give_back(std::move(lane));
            throw;
        }
        give_back(std::move(lane));
    });
}

std::unique_ptr<ParallelStager::Lane> ParallelStager::take_lane(bool may_wait) {
    std::unique_lock lock(mutex_);
    const auto is_one_free = [this] { return lanes_in_use_ < most_copy_threads; };
    if (!may_wait && !is_one_free()) {
        return nullptr;
    }
    lane_returned_.wait(lock, is_one_free);
    ++lanes_in_use_;
    if (!idle_lanes_.empty()) {
        std::unique_ptr<Lane> lane = std::move(idle_lanes_.back());
        idle_lanes_.pop_back();
        return lane;
    }
    lock.unlock();
    try {
        return std::make_unique<Lane>(context_, stream_.get());
    } catch (...) {
        give_back(nullptr);
        throw;
    }
}

void ParallelStager::give_back(std::unique_ptr<Lane> lane) noexcept {
    const std::scoped_lock lock(mutex_);
    if (lane) {
        idle_lanes_.push_back(std::move(lane));
    }
    --lanes_in_use_;
    lane_returned_.notify_one();
}

} // namespace gx::transfer
