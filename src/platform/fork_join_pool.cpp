#include "platform/fork_join_pool.hpp"

#include "base/error.hpp"
#include "platform/task_thread.hpp"

#include <emmintrin.h>

#include <chrono>
#include <exception>

namespace gx::platform {
namespace {

/// Waits awake for a short time: going to sleep and being woken takes as long as a small job.
template <class Predicate>
void linger_until(Predicate is_ready) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (!is_ready() && std::chrono::steady_clock::now() < limit) {
        _mm_pause();
    }
}

} // namespace

struct ForkJoinPool::Job {
    FunctionRef<void(bool)> work;
    unsigned places = 0;
    std::atomic<unsigned> helpers_at_work = 0;
    std::exception_ptr failure;
};

void ForkJoinPool::run(unsigned threads, FunctionRef<void(bool)> work) {
    Job job{work, threads - 1};
    // With no help to be had, the job is only slower.
    if (threads <= 1 || !attempt([&] { offer(job); })) {
        return work(true);
    }
    perform(job, true);
    withdraw(job);
    if (job.failure) {
        std::rethrow_exception(job.failure);
    }
}

void ForkJoinPool::offer(Job& job) {
    grow_to(job.places);
    {
        const std::scoped_lock guard(lock_);
        open_jobs_.push_back(&job);
    }
    offers_.advance();
}

void ForkJoinPool::perform(Job& job, bool is_caller) noexcept {
    try {
        job.work(is_caller);
    } catch (...) {
        const std::scoped_lock guard(lock_);
        if (!job.failure) {
            job.failure = std::current_exception();
        }
    }
}

void ForkJoinPool::withdraw(Job& job) noexcept {
    {
        const std::scoped_lock guard(lock_);
        std::erase(open_jobs_, &job);
    }
    linger_until([&] { return job.helpers_at_work == 0; });
    for (std::uint32_t seen = departures_.read(); job.helpers_at_work != 0;
         seen = departures_.read()) {
        departures_.wait_past(seen);
    }
}

void ForkJoinPool::grow_to(unsigned helpers) {
    const std::scoped_lock lock(growing_);
    const auto start = [this] { start_service_thread([this] { serve(); }); };
    while (helpers_ < helpers && attempt(start)) {
        ++helpers_;
    }
}

ForkJoinPool::Job* ForkJoinPool::join_job() {
    const std::scoped_lock guard(lock_);
    if (open_jobs_.empty()) {
        return nullptr;
    }
    Job* const job = open_jobs_.front();
    ++job->helpers_at_work;
    if (--job->places == 0) {
        std::erase(open_jobs_, job);
    }
    return job;
}

void ForkJoinPool::serve() {
    while (true) {
        const std::uint32_t seen = offers_.read();
        if (Job* const job = join_job()) {
            perform(*job, false);
            --job->helpers_at_work;
            departures_.advance();
            // Jobs tend to come in runs.
            linger_until([&] { return offers_.read() != seen; });
        } else {
            offers_.wait_past(seen);
        }
    }
}

} // namespace gx::platform
