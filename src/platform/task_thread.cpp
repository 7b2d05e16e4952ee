#include "platform/task_thread.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "platform/floating_point.hpp"
#include "platform/host_process.hpp"
#include "platform/library.hpp"

#include <system_error>

namespace gx::platform {

std::thread::id start_service_thread(std::function<void()> serve) {
    pin_own_library();
    immortal<ForkHazard>();
    try {
        std::thread thread([serve = std::move(serve)] {
            const DefaultFloatingPoint floating_point;
            serve();
        });
        const std::thread::id id = thread.get_id();
        thread.detach();
        return id;
    } catch (const std::system_error& error) {
        fail(Status::out_of_memory, "Could not start a thread: ", error.what(), ".");
    }
}

TaskThread::Prepared TaskThread::prepare(std::function<void()> task) {
    Prepared prepared;
    prepared.push_back(std::move(task));
    const std::scoped_lock lock(mutex_);
    if (thread_ == std::thread::id()) {
        thread_ = start_service_thread([this] { serve(); });
    }
    return prepared;
}

void TaskThread::post(Prepared task) noexcept {
    const std::scoped_lock lock(mutex_);
    tasks_.splice(tasks_.end(), task);
    ++posted_;
    task_posted_.notify_one();
}

void TaskThread::drain() {
    std::unique_lock lock(mutex_);
    if (std::this_thread::get_id() != thread_) {
        task_done_.wait(lock, [this, wanted = posted_] { return done_ >= wanted; });
    }
}

void TaskThread::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        task_posted_.wait(lock, [this] { return !tasks_.empty(); });
        Prepared next;
        next.splice(next.end(), tasks_, tasks_.begin());
        lock.unlock();
        attempt(next.front());
        next.clear();
        lock.lock();
        ++done_;
        task_done_.notify_all();
    }
}

} // namespace gx::platform
