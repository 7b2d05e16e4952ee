#pragma once

#include "cpu/runtime/limits.hpp"

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

// Which queued work is bound to come before which, whenever each happens to run. Work comes after
// the earlier work of its stream, what its stream has waited for, and all that the host had seen to
// end when it was queued. The host's threads count as one, since what orders them is out of sight.

namespace gx::cpu {

/// A stream's work up to a position.
struct StreamPoint {
    u64 stream = 0;
    u64 position = 0;
};

/// One work on a stream. Its moments are counted for the whole process.
struct Operation {
    int device = 0;
    StreamPoint point;
    std::vector<StreamPoint> after; ///< What it follows on other streams, directly or not.
    u64 queued_at = 0;
    std::atomic<u64> seen_at = ~u64{0}; ///< When the host learned that it had ended.
    bool is_awaited = false;

    bool precedes(const Operation& later) const;
};

/// For each node of a graph, the earlier ones that it depends on.
using Dependencies = std::vector<std::vector<u32>>;

/// An operation, or one node of it where it is a graph.
struct Step {
    std::shared_ptr<const Operation> operation;
    std::shared_ptr<const Dependencies> graph;
    u32 node = 0;

    bool precedes(const Step& later) const;
};

namespace stream_order {

/// From now on the order is followed on every device, since a wait may lead through any.
void start();

/// Null until `start`.
std::shared_ptr<const Operation> note_queued(int device, StreamPoint point,
                                             std::optional<StreamPoint> awaited);
void note_ended(const Operation& operation) noexcept;

/// The host has begun to wait for the stream to get so far.
void note_awaited(StreamPoint point) noexcept;

/// The host has learned that the stream has got so far.
void note_seen(StreamPoint point) noexcept;

bool is_followed() noexcept;

/// Whether the host is waiting for it, and all other unfinished work comes after it. Then so will
/// all that is yet to be queued, and what it has touched need not be remembered.
bool stands_alone(const Operation& operation);

/// Whether all the work that is still to end comes after it.
bool is_history(const Operation& operation);

/// Waits, for a short while at most, for the work that might have run before `operation`.
void let_others_catch_up(const Operation& operation);

/// What this thread is doing for a stream that has the check of streams on, or null.
const Step*& current_step() noexcept;

} // namespace stream_order
} // namespace gx::cpu
