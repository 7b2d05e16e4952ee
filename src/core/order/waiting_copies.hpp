#pragma once

#include "core/order/timeline.hpp"

#include <vector>

namespace gx::core {

/// Knows the streams that were last given a copy between the host and the device, and so whether
/// such copies are waiting on many streams at once.
class WaitingCopies {
public:
    /// Call it once the copy has been queued and counted. Forgetting one costs only time.
    void note(Timeline& timeline) noexcept;

    bool are_on_at_least(std::size_t streams) noexcept;

private:
    static constexpr std::size_t most_remembered = 32;

    struct Entry {
        const Timeline* id = nullptr;
        std::weak_ptr<Timeline> timeline;
        Ticket ticket = 0;
    };

    std::mutex mutex_;
    std::vector<Entry> entries_; ///< Oldest first.
    std::atomic<std::size_t> count_ = 0;
};

} // namespace gx::core
