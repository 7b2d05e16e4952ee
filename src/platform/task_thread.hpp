#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace gx::platform {

/// Starts a thread that is never joined and may outlast main, with floating-point exceptions
/// masked.
std::thread::id start_service_thread(std::function<void()> serve);

/// Runs tasks in order on one thread, which starts on first need. Instances must be immortal.
class TaskThread {
public:
    /// A task with its place in the queue already allocated.
    using Prepared = std::list<std::function<void()>>;

    /// Does all that can fail, so that post() can be called where nothing may.
    Prepared prepare(std::function<void()> task);
    void post(Prepared task) noexcept;

    /// Waits until the tasks posted so far have run and been destroyed.
    void drain();

private:
    [[noreturn]] void serve();

    std::mutex mutex_;
    std::condition_variable task_posted_;
    std::condition_variable task_done_;
    Prepared tasks_;
    std::uint64_t posted_ = 0;
    std::uint64_t done_ = 0;
    std::thread::id thread_;
};

} // namespace gx::platform
