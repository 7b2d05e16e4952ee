#pragma once

#include <atomic>
#include <thread>

namespace gx {

/// For sections of a few instructions on the launch path, where a mutex costs twice as much.
class SpinLock {
public:
    void lock() noexcept {
        while (is_taken_.exchange(true, std::memory_order_acquire)) {
            for (int tries = 0; is_taken_.load(std::memory_order_relaxed); ++tries) {
                if (tries >= tries_before_yielding) {
                    std::this_thread::yield();
                }
            }
        }
    }

    void unlock() noexcept { is_taken_.store(false, std::memory_order_release); }

private:
    static constexpr int tries_before_yielding = 1000;

    std::atomic<bool> is_taken_ = false;
};

} // namespace gx
