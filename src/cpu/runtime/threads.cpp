#include "cpu/runtime/threads.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "platform/environment.hpp"
#include "platform/floating_point.hpp"
#include "platform/library.hpp"

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

namespace gx::cpu {
namespace {

class ThreadCache {
public:
    ThreadCache() { platform::pin_own_library(); }

    void run(std::function<void()> job) {
        const std::lock_guard lock(mutex_);
        if (jobs_.size() == idle_) {
            std::thread([this] { serve(); }).detach();
            ++idle_;
        }
        jobs_.push_back(std::move(job));
        posted_.notify_one();
    }

private:
    [[noreturn]] void serve() {
        const platform::DefaultFloatingPoint floating_point;
        std::unique_lock lock(mutex_);
        for (;;) {
            posted_.wait(lock, [this] { return !jobs_.empty(); });
            std::function<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            --idle_;
            lock.unlock();
            job();
            job = nullptr;
            lock.lock();
            ++idle_;
        }
    }

    std::mutex mutex_;
    std::condition_variable posted_;
    std::list<std::function<void()>> jobs_;
    std::size_t idle_ = 0;
};

/// The threads that help with one job.
class Crew {
public:
    explicit Crew(const std::function<void()>& job) : job_(&job) {}

    void help() {
        std::unique_lock lock(mutex_);
        if (const std::function<void()>* const job = job_) {
            ++working_;
            lock.unlock();
            (*job)();
            lock.lock();
            --working_;
            left_.notify_one();
        }
    }

    void disband() {
        std::unique_lock lock(mutex_);
        job_ = nullptr;
        left_.wait(lock, [this] { return working_ == 0; });
    }

private:
    std::mutex mutex_;
    std::condition_variable left_;
    const std::function<void()>* job_;
    unsigned working_ = 0;
};

} // namespace

void run_on_own_thread(std::function<void()> job) {
    immortal<ThreadCache>().run(std::move(job));
}

void run_on_spare_cores(unsigned most, const std::function<void()>& job) {
    static std::atomic<int> spare_cores = static_cast<int>(platform::usable_cores()) - 1;
    const auto crew = std::make_shared<Crew>(job);
    const auto help = [crew] {
        crew->help();
        ++spare_cores;
    };
    for (unsigned runs = 1; runs < most; ++runs) {
        const bool has_core = spare_cores.fetch_sub(1) > 0;
        if (!has_core || !attempt([&] { run_on_own_thread(help); })) {
            ++spare_cores;
            break;
        }
    }
    job();
    crew->disband();
}

} // namespace gx::cpu
