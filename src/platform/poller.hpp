#pragma once

#include <atomic>
#include <chrono>
#include <functional>

namespace gx::platform {

/// Calls a function at intervals, from request() until it returns false. All pollers share one
/// thread, which sleeps while none has been asked.
class Poller {
public:
    static constexpr std::chrono::milliseconds interval{10};

    explicit Poller(std::function<bool()> poll);
    ~Poller() { stop(); }

    Poller(const Poller&) = delete;
    Poller& operator=(const Poller&) = delete;

    void request() noexcept;

    /// Once this returns, the function is not running, and will not run again.
    void stop() noexcept;

private:
    struct Thread;

    std::function<bool()> poll_;
    std::atomic<bool> is_requested_ = false;
};

} // namespace gx::platform
