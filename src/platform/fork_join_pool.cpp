#include "platform/fork_join_pool.hpp"

#include "base/error.hpp"
#include "platform/task_thread.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <chrono>
#include <exception>

namespace gx::platform {
namespace {

using Clock = std::chrono::steady_clock;

/// Going to sleep and being woken takes as long as a small job.
constexpr std::chrono::microseconds linger_time{200};

/// Waits awake. Returns false if the time ran out first.
template <class Predicate>
bool linger_until(Clock::time_point limit, Predicate is_ready) {
    while (!is_ready()) {
        if (Clock::now() >= limit) {
            return false;
        }
        _mm_pause();
    }
    return true;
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

void ForkJoinPool::rouse(unsigned threads) noexcept {
    if (threads > 1 && attempt([&] { grow_to(threads - 1); })) {
        wake(threads - 1);
    }
}

void ForkJoinPool::offer(Job& job) {
    const unsigned places = job.places;
    grow_to(places);
    {
        const std::scoped_lock guard(lock_);
        open_jobs_.push_back(&job);
    }
    wake(places);
}

/// Waking a sleeper costs the caller a system call, so only those are woken that are needed.
void ForkJoinPool::wake(unsigned helpers) noexcept {
    offers_.advance(helpers - std::min<unsigned>(helpers, lingering_));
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
    linger_until(Clock::now() + linger_time, [&] { return job.helpers_at_work == 0; });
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
    // Jobs tend to come in runs.
    auto awake_until = Clock::now() + linger_time;
    ++lingering_;
    while (true) {
        const std::uint32_t seen = offers_.read();
        if (Job* const job = join_job()) {
            --lingering_;
            perform(*job, false);
            ++lingering_;
            --job->helpers_at_work;
            departures_.advance();
            awake_until = Clock::now() + linger_time;
        } else if (!linger_until(awake_until, [&] { return offers_.read() != seen; })) {
            --lingering_;
            offers_.wait_past(seen);
            ++lingering_;
            awake_until = Clock::now() + linger_time;
        }
    }
}

} // namespace gx::platform
