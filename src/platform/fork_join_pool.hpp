#pragma once

#include "base/event_count.hpp"
#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace gx::platform {

/// Threads that help a caller with its work, and sleep between jobs. Instances must be immortal.
class ForkJoinPool {
public:
    /// Runs `work` on this thread, and on up to `threads - 1` others that are free before it
    /// returns here. So `work` must take its share from a common counter. Rethrows the first
    /// failure.
    void run(unsigned threads, FunctionRef<void(bool is_caller)> work);

    /// Wakes the helpers of a job that is about to come, since waking takes time.
    void rouse(unsigned threads) noexcept;

private:
    struct Job;

    void offer(Job& job);
    void wake(unsigned helpers) noexcept;
    void perform(Job& job, bool is_caller) noexcept;
    void withdraw(Job& job) noexcept;
    void grow_to(unsigned helpers);
    Job* join_job();
    [[noreturn]] void serve();

    SpinLock lock_;
    std::vector<Job*> open_jobs_;
    EventCount offers_;
    std::atomic<unsigned> lingering_ = 0; ///< Helpers that are free, and still awake.
    EventCount departures_;               ///< Not the job's, which ends with its last one.
    std::mutex growing_;
    unsigned helpers_ = 0;
};

} // namespace gx::platform
