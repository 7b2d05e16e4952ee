#pragma once

#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"
#include "core/spare_blocks.hpp"
#include "driver/owned.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace gx::core {

/// A driver stream, and enough bookkeeping to tell without asking the driver that it is idle.
class Queue {
public:
    /// Work on a queue comes after what its `leader` had been given by then.
    explicit Queue(const driver::PrimaryContext& context, int priority = 0,
                   std::shared_ptr<Queue> leader = nullptr);
    Queue(const driver::PrimaryContext& context, CUstream borrowed, std::shared_ptr<Queue> leader);

    const driver::PrimaryContext& context() const noexcept { return context_; }
    CUstream native() const noexcept { return native_; }
    const Queue* leader() const noexcept { return leader_.get(); }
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
    void wait_for(Queue& other);

private:
    friend class Submission;

    bool may_have_work() const noexcept { return is_exposed_ || submitted_ != settled_; }
    void follow_leader();

    const driver::PrimaryContext& context_;
    std::mutex marker_mutex_;
    driver::OwnedEvent marker_;
    driver::OwnedStream owned_;
    CUstream native_;
    std::shared_ptr<Queue> leader_;
    std::atomic<std::uint64_t> submitted_ = 0;
    std::atomic<std::uint64_t> settled_ = 0;
    std::atomic<std::uint64_t> leader_seen_ = 0;
    std::atomic<bool> is_exposed_ = false;
    SpareBlocks spare_blocks_;
};

/// The scope in which work is added to a queue, with its context current.
class Submission {
public:
    explicit Submission(Queue& queue) : queue_(queue), current_(queue.context()) {
        if (queue.leader_) {
            queue.follow_leader();
        }
    }

    // Counting afterwards keeps a concurrent wait from settling work that is not queued yet.
    ~Submission() { queue_.note_work(); }

    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;

    CUstream stream() const noexcept { return queue_.native(); }

private:
    Queue& queue_;
    driver::Current current_;
};

/// All the queues of a device that may hold the user's work.
class QueueSet {
public:
    explicit QueueSet(const driver::PrimaryContext& context) : orphans_(context) {}

    void add(const std::shared_ptr<Queue>& queue);

    /// Takes over the waiting for a queue that is about to be dropped.
    void adopt_work_of(Queue& queue) noexcept;
    Queue& orphans() noexcept { return orphans_; }

    /// Allocates nothing, and holds no lock while it visits.
    void for_each(FunctionRef<void(Queue&)> visit);

    /// Waits for all of them. For destructors: after a fault, nothing is running either.
    void finish() noexcept;

private:
    SpinLock lock_;
    std::vector<std::weak_ptr<Queue>> slots_; // Reused but never moved, for the sake of for_each.
    Queue orphans_;
};

} // namespace gx::core
