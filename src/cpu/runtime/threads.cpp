#include "cpu/runtime/threads.hpp"

#include "base/immortal.hpp"
#include "platform/environment.hpp"
#include "platform/floating_point.hpp"
#include "platform/fork_join_pool.hpp"
#include "platform/library.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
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

struct KernelThreads : platform::ForkJoinPool {};

} // namespace

void run_on_own_thread(std::function<void()> job) {
    immortal<ThreadCache>().run(std::move(job));
}

void run_on_spare_cores(unsigned most, const std::function<void()>& job) {
    static const unsigned cores = platform::usable_cores();
    immortal<KernelThreads>().run(std::min(most, cores), [&](bool /*is_caller*/) { job(); });
}

} // namespace gx::cpu
