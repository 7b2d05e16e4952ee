#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace gx {

/// A count that threads can sleep on until it changes. Use it in place of std::atomic::wait, which
/// in MinGW's GCC 12 misses wake-ups.
class EventCount {
public:
    std::uint32_t read() const noexcept { return count_; }

    void advance() noexcept {
        ++count_;
        if (sleepers_ != 0) {
            const std::scoped_lock lock(mutex_);
            advanced_.notify_all();
        }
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
