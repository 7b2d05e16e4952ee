#include "transfer/staging/copy_threads.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "base/log.hpp"
#include "base/spin_lock.hpp"
#include "platform/environment.hpp"
#include "platform/task_thread.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <exception>
#include <vector>

namespace gx::transfer {
namespace {

/// Waking a thread takes about as long as copying this much.
constexpr std::uint64_t least_bytes_per_thread = std::uint64_t{512} << 10;

std::atomic<unsigned> chosen_threads = 0;

unsigned default_threads() {
    if (const auto text = platform::variable("GX_COPY_THREADS")) {
        unsigned count = 0;
        const char* const end = text->data() + text->size();
        if (std::from_chars(text->data(), end, count).ptr == end && count > 0) {
            return count;
        }
        warn(concat("GX_COPY_THREADS is '", *text, "', not a number from 1 up, so it is ignored."));
    }
    return platform::usable_cores();
}

/// Waits awake for a short time, and returns whether `is_ready` came true. Going to sleep and being
/// woken takes as long as copying a mebibyte.
template <class Predicate>
bool linger_until(Predicate is_ready) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (!is_ready()) {
        if (std::chrono::steady_clock::now() >= limit) {
            return false;
        }
        _mm_pause();
    }
    return true;
}

/// The process's copying threads, which sleep between jobs.
class Crew {
public:
    void run(unsigned helpers, FunctionRef<void(bool)> work) {
        Job job{work, helpers};
        offer(job);
        perform(job, true);
        withdraw(job);
        if (job.failure) {
            std::rethrow_exception(job.failure);
        }
    }

private:
    struct Job {
        FunctionRef<void(bool)> work;
        unsigned places = 0;
        std::atomic<unsigned> helpers_at_work = 0;
        std::exception_ptr failure;
    };

    void perform(Job& job, bool is_caller) noexcept {
        try {
            job.work(is_caller);
        } catch (...) {
            const std::scoped_lock guard(lock_);
            if (!job.failure) {
                job.failure = std::current_exception();
            }
        }
    }

    void offer(Job& job) {
        hire(job.places);
        {
            const std::scoped_lock guard(lock_);
            open_jobs_.push_back(&job);
        }
        ++offers_;
        offers_.notify_all();
    }

    void withdraw(Job& job) noexcept {
        {
            const std::scoped_lock guard(lock_);
            std::erase(open_jobs_, &job);
        }
        // Each helper has at most its last pieces left.
        while (!linger_until([&] { return job.helpers_at_work == 0; })) {
            std::this_thread::yield();
        }
    }

    void hire(unsigned wanted) {
        const std::scoped_lock lock(hiring_);
        const auto start = [this] { platform::start_service_thread([this] { serve(); }); };
        // With no more threads to be had, the job is only slower.
        while (size_ < wanted && attempt(start)) {
            ++size_;
        }
    }

    Job* join_job() {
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

    [[noreturn]] void serve() {
        while (true) {
            const std::uint32_t seen = offers_;
            if (Job* const job = join_job()) {
                perform(*job, false);
                --job->helpers_at_work;
                // Copies tend to come in runs.
                linger_until([&] { return offers_ != seen; });
            } else {
                offers_.wait(seen);
            }
        }
    }

    SpinLock lock_;
    std::vector<Job*> open_jobs_;
    std::atomic<std::uint32_t> offers_ = 0;
    std::mutex hiring_;
    unsigned size_ = 0;
};

} // namespace

void set_copy_threads(unsigned count) noexcept {
    chosen_threads = count;
}

unsigned copy_threads_for(std::uint64_t bytes) {
    static const unsigned by_default = default_threads();
    const unsigned chosen = chosen_threads;
    const unsigned most = std::min(chosen != 0 ? chosen : by_default, most_copy_threads);
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(bytes / least_bytes_per_thread, 1, most));
}

void work_together(unsigned threads, FunctionRef<void(bool is_caller)> work) {
    if (threads <= 1) {
        work(true);
    } else {
        immortal<Crew>().run(threads - 1, work);
    }
}

} // namespace gx::transfer
