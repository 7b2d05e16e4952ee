#include "transfer/crew.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "base/log.hpp"
#include "platform/environment.hpp"
#include "platform/task_thread.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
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
    // Past this, more threads only contend for the driver and for memory.
    constexpr unsigned enough = 12;
    return std::min(platform::usable_cores(), enough);
}

/// The process's copying threads, which sleep between jobs.
class Crew {
public:
    void run(unsigned helpers, FunctionRef<void(bool)> work) {
        Job job{work, helpers};
        offer(job);
        const std::exception_ptr failure = perform(job, true);

        std::unique_lock lock(mutex_);
        std::erase(open_jobs_, &job);
        helper_left_.wait(lock, [&] { return job.helpers_at_work == 0; });
        if (failure || job.failure) {
            std::rethrow_exception(failure ? failure : job.failure);
        }
    }

private:
    struct Job {
        FunctionRef<void(bool)> work;
        unsigned places = 0;
        unsigned helpers_at_work = 0;
        std::exception_ptr failure;
    };

    static std::exception_ptr perform(const Job& job, bool is_caller) noexcept {
        try {
            job.work(is_caller);
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
    }

    void offer(Job& job) {
        const unsigned places = job.places;
        {
            const std::scoped_lock lock(mutex_);
            // With no more threads to be had, the job is only slower.
            while (size_ < places && attempt([this] { hire(); })) {
                ++size_;
            }
            open_jobs_.push_back(&job);
        }
        for (unsigned woken = 0; woken < std::min(places, first_wave); ++woken) {
            job_offered_.notify_one();
        }
    }

    void hire() {
        platform::start_service_thread([this] { serve(); });
    }

    [[noreturn]] void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
            job_offered_.wait(lock, [this] { return !open_jobs_.empty(); });
            Job& job = *open_jobs_.front();
            ++job.helpers_at_work;
            if (--job.places == 0) {
                std::erase(open_jobs_, &job);
            }
            const bool more_are_wanted = !open_jobs_.empty();
            lock.unlock();
            if (more_are_wanted) {
                job_offered_.notify_all();
            }
            std::exception_ptr failure = perform(job, false);
            lock.lock();
            if (!job.failure) {
                job.failure = std::move(failure);
            }
            --job.helpers_at_work;
            helper_left_.notify_all();
        }
    }

    /// These wake the rest, so that the caller can start on its own share at once.
    static constexpr unsigned first_wave = 1;

    std::mutex mutex_;
    std::condition_variable job_offered_;
    std::condition_variable helper_left_;
    std::vector<Job*> open_jobs_;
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
