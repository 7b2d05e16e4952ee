#include "core/order/fence.hpp"

#include "base/backoff.hpp"

namespace gx::core {

void Fence::add(Timeline& timeline, Ticket ticket) {
    if (!timeline.has_ended(ticket)) {
        points_.push_back({timeline.shared_from_this(), ticket});
    }
}

Progress Fence::poll() noexcept {
    bool is_running = false;
    std::erase_if(points_, [&](const Point& point) {
        const Progress progress = point.timeline->poll(point.ticket);
        is_running = is_running || progress == Progress::running;
        return progress == Progress::ended;
    });
    if (points_.empty()) {
        return Progress::ended;
    }
    return is_running ? Progress::running : Progress::unknown;
}

void Fence::wait() noexcept {
    constexpr int most_unknowns = 3;
    const Backoff backoff;
    int unknowns = 0;
    for (Progress progress = poll(); progress != Progress::ended; progress = poll()) {
        if (progress == Progress::unknown && ++unknowns == most_unknowns) {
            return;
        }
        backoff.pause();
    }
}

} // namespace gx::core
