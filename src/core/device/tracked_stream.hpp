#pragma once

#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"
#include "core/device/spare_blocks.hpp"
#include "driver/owned.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace gx::core {

/// A driver stream, and enough bookkeeping to tell without asking the driver that it is idle.
class TrackedStream {
public:
    /// Work on a queue comes after what its `default_stream` had been given by then.
    explicit TrackedStream(const driver::PrimaryContext& context, int priority = 0,
                           std::shared_ptr<TrackedStream> default_stream = nullptr);
    TrackedStream(const driver::PrimaryContext& context, CUstream borrowed,
                  std::shared_ptr<TrackedStream> default_stream);

    const driver::PrimaryContext& context() const noexcept { return context_; }
    CUstream native() const noexcept { return native_; }
    const TrackedStream* default_stream() const noexcept { return default_stream_.get(); }
    SpareBlocks& spare_blocks() noexcept { return spare_blocks_; }

    /// Gives the stream out. From now on, others may add work that gx does not see.
    CUstream expose();

    /// Makes the queues that follow this one wait for all that is on it by now.
    void note_work() noexcept { ++submitted_; }

    /// Asks the driver.
    bool is_done();
    void synchronize();

    /// Ask the driver only if work has been added since the queue was last seen idle.
    bool is_busy() { return may_have_work() && !is_done(); }
    void finish();

    /// Makes later work here wait for what `other` has been given so far, on any device of its
    /// kind.
    void wait_for(TrackedStream& other);

private:
    friend class Submission;

    bool may_have_work() const noexcept { return is_exposed_ || submitted_ != settled_; }
    void follow_default_stream();

    const driver::PrimaryContext& context_;
    std::mutex marker_mutex_;
    driver::OwnedEvent marker_;
    driver::OwnedStream owned_;
    CUstream native_;
    std::shared_ptr<TrackedStream> default_stream_;
    std::atomic<std::uint64_t> submitted_ = 0;
    std::atomic<std::uint64_t> settled_ = 0;
    std::atomic<std::uint64_t> default_work_seen_ = 0;
    std::atomic<bool> is_exposed_ = false;
    SpareBlocks spare_blocks_;
};

/// The scope in which work is added to a queue, with its context current.
class Submission {
public:
    explicit Submission(TrackedStream& queue) : queue_(queue), current_(queue.context()) {
        if (queue.default_stream_) {
            queue.follow_default_stream();
        }
    }

    // Counting afterwards keeps a concurrent wait from settling work that is not queued yet.
    ~Submission() { queue_.note_work(); }

    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;

    CUstream stream() const noexcept { return queue_.native(); }

private:
    TrackedStream& queue_;
    driver::Current current_;
};

/// All the queues of a device that may hold the user's work.
class StreamSet {
public:
    explicit StreamSet(const driver::PrimaryContext& context) : released_work_(context) {}

    void add(const std::shared_ptr<TrackedStream>& queue);

    /// Takes over the waiting for a queue that is about to be dropped.
    void adopt_work_of(TrackedStream& queue) noexcept;
    TrackedStream& released_work() noexcept { return released_work_; }

    /// Allocates nothing, and holds no lock while it visits.
    void for_each(FunctionRef<void(TrackedStream&)> visit);

    /// Waits for all of them. For destructors: after a fault, nothing is running either.
    void finish() noexcept;

private:
    SpinLock lock_;
    std::vector<std::weak_ptr<TrackedStream>>
        slots_; // Reused but never moved, for the sake of for_each.
    TrackedStream released_work_;
};

} // namespace gx::core
