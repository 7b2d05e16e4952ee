#include "core/order/waiting_copies.hpp"

#include <algorithm>

namespace gx::core {

void WaitingCopies::note(Timeline& timeline) noexcept {
    attempt([&] {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [&](const Entry& entry) { return entry.id == &timeline; });
        if (entries_.size() == most_remembered) {
            // The oldest may be those that hold the others up.
            entries_.erase(entries_.begin() + most_remembered / 2);
        }
        entries_.push_back({&timeline, timeline.weak_from_this(), timeline.latest()});
        count_ = entries_.size();
    });
}

bool WaitingCopies::are_on_at_least(std::size_t streams) noexcept {
    if (!may_be_on_at_least(streams)) [[likely]] {
        return false;
    }
    if (Clock::now() < waiting_until_.load()) {
        return true;
    }
    const bool are_waiting = ask_driver(streams);
    if (are_waiting) {
        waiting_until_ = Clock::now() + std::chrono::microseconds(200);
    }
    return are_waiting;
}

bool WaitingCopies::ask_driver(std::size_t streams) noexcept {
    std::vector<Entry> candidates;
    attempt([&] {
        const std::scoped_lock lock(mutex_);
        candidates = entries_;
    });
    std::size_t waiting = 0;
    for (const Entry& candidate : candidates) {
        const auto timeline = candidate.timeline.lock();
        if (timeline && timeline->poll(candidate.ticket) == Progress::running) {
            if (++waiting == streams) {
                return true;
            }
            continue;
        }
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [&](const Entry& entry) {
            return entry.id == candidate.id && entry.ticket == candidate.ticket;
        });
        count_ = entries_.size();
    }
    return false;
}

} // namespace gx::core
