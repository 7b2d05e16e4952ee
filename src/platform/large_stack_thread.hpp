#pragma once

#include "platform/floating_point.hpp"
#include "platform/host_process.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <utility>

namespace gx::platform {

/// Runs one task on a new thread, with a stack that suits a compiler and default floating point.
/// The destructor waits for the task.
class LargeStackThread {
public:
    /// Throws std::bad_alloc if the system has no room for the thread.
    explicit LargeStackThread(std::function<void()> task) : task_(std::move(task)) { start(); }

    ~LargeStackThread() { wait(); }

    LargeStackThread(const LargeStackThread&) = delete;
    LargeStackThread& operator=(const LargeStackThread&) = delete;

    /// Waits for the task, and throws what it threw.
    void finish() {
        wait();
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    /// Address space: only the pages that are touched take memory.
    static constexpr std::size_t stack_bytes = std::size_t{128} << 20;

    void start();
    void join() const noexcept;

    void wait() noexcept {
        if (!std::exchange(is_joined_, true)) {
            join();
        }
    }

    void run() noexcept {
        const DefaultFloatingPoint floating_point;
        try {
            task_();
        } catch (...) {
            failure_ = std::current_exception();
        }
    }

    ForkHazard fork_hazard_;
    std::function<void()> task_;
    std::exception_ptr failure_;
    std::uintptr_t handle_ = 0;
    bool is_joined_ = false;
};

} // namespace gx::platform
