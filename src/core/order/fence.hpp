#pragma once

#include "core/order/timeline.hpp"

#include <span>
#include <vector>

namespace gx::core {

/// Some of the work that has been queued, on any number of streams. It shrinks as that work ends.
class Fence {
public:
    struct Point {
        std::shared_ptr<Timeline> timeline;
        Ticket ticket;
    };

    void add(Timeline& timeline, Ticket ticket);

    std::span<const Point> points() const noexcept { return points_; }

    /// Asks the driver about each stream. `running` goes before `unknown`.
    Progress poll() noexcept;

    /// Gives up on a stream whose progress stays unknown, as it would for all of a capture.
    void wait() noexcept;

private:
    std::vector<Point> points_;
};

} // namespace gx::core
