#pragma once

#include <atomic>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace gx {

/// A count that threads can sleep on until it changes. Use it in place of std::atomic::wait, which
/// in MinGW's GCC 12 misses wake-ups.
class EventCount {
public:
    std::uint32_t read() const noexcept { return count_; }

    void advance() noexcept { advance(UINT_MAX); }

    /// Wakes no more than that many of those that sleep.
    void advance(unsigned most_woken) noexcept {
        ++count_;
        if (sleepers_ != 0 && most_woken != 0) {
            const std::scoped_lock lock(mutex_);
            if (most_woken >= sleepers_) {
                return advanced_.notify_all();
            }
            for (unsigned woken = 0; woken < most_woken; ++woken) {
                advanced_.notify_one();
            }
        }
    }

    void wait_past(std::uint32_t seen, std::chrono::nanoseconds most) noexcept {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        advanced_.wait_for(lock, most, [&] { return count_ != seen; });
        --sleepers_;
    }

    void wait_past(std::uint32_t seen) noexcept {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        advanced_.wait(lock, [&] { return count_ != seen; });
        --sleepers_;
    }

private:
    std::atomic<std::uint32_t> count_ = 0;
    std::atomic<std::uint32_t> sleepers_ = 0;
    std::mutex mutex_;
    std::condition_variable advanced_;
};

} // namespace gx
