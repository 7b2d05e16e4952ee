#include "platform/poller.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "platform/task_thread.hpp"

#include <algorithm>
#include <vector>

namespace gx::platform {

struct Poller::Thread {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<Poller*> pollers;
    const Poller* running = nullptr;
    bool is_started = false;

    [[noreturn]] void serve() {
        const auto is_requested = [](const Poller* poller) { return poller->is_requested_.load(); };
        std::unique_lock lock(mutex);
        while (true) {
            changed.wait(lock, [&] { return std::ranges::any_of(pollers, is_requested); });
            lock.unlock();
            std::this_thread::sleep_for(interval);
            lock.lock();
            // By index, because the list may change while one runs.
            for (std::size_t index = 0; index < pollers.size(); ++index) {
                if (pollers[index]->is_requested_.exchange(false)) {
                    run(*pollers[index], lock);
                }
            }
        }
    }

    void run(Poller& poller, std::unique_lock<std::mutex>& lock) {
        running = &poller;
        lock.unlock();
        bool has_more = true;
        attempt([&] { has_more = poller.poll_(); });
        if (has_more) {
            poller.is_requested_ = true;
        }
        lock.lock();
        running = nullptr;
        changed.notify_all();
    }
};

Poller::Poller(std::function<bool()> poll) : poll_(std::move(poll)) {
    auto& thread = immortal<Thread>();
    const std::scoped_lock lock(thread.mutex);
    if (!thread.is_started) {
        start_service_thread([&thread] { thread.serve(); });
        thread.is_started = true;
    }
    thread.pollers.push_back(this);
}

void Poller::request() noexcept {
    if (!is_requested_ && !is_requested_.exchange(true)) {
        auto& thread = immortal<Thread>();
        const std::scoped_lock lock(thread.mutex);
        thread.changed.notify_all();
    }
}

void Poller::stop() noexcept {
    auto& thread = immortal<Thread>();
    std::unique_lock lock(thread.mutex);
    std::erase(thread.pollers, this);
    thread.changed.wait(lock, [&] { return thread.running != this; });
}

} // namespace gx::platform
