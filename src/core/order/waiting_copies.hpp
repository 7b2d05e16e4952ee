#pragma once

#include "core/order/timeline.hpp"

#include <chrono>
#include <vector>

namespace gx::core {

/// Knows the streams that were last given a copy between the host and the device, and so whether
/// such copies are waiting on many streams at once.
class WaitingCopies {
public:
    /// Call it once the copy has been queued and counted. Forgetting one costs only time.
    void note(Timeline& timeline) noexcept;

    /// Answers from what is known already.
    bool may_be_on_at_least(std::size_t streams) const noexcept { return count_ >= streams; }

    /// Asks the driver, which takes some microseconds. So a yes holds for a little while.
    bool are_on_at_least(std::size_t streams) noexcept;

private:
    using Clock = std::chrono::steady_clock;

    static constexpr std::size_t most_remembered = 32;

    struct Entry {
        const Timeline* id = nullptr;
        std::weak_ptr<Timeline> timeline;
        Ticket ticket = 0;
    };

    bool ask_driver(std::size_t streams) noexcept;

    std::atomic<Clock::time_point> waiting_until_{};
    std::mutex mutex_;
    std::vector<Entry> entries_; ///< Oldest first.
    std::atomic<std::size_t> count_ = 0;
};

} // namespace gx::core
