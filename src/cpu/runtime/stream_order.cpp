#include "cpu/runtime/stream_order.hpp"

#include "base/immortal.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

namespace gx::cpu {

bool Operation::precedes(const Operation& later) const {
    const auto covers = [this](StreamPoint other) {
        return other.stream == point.stream && other.position >= point.position;
    };
    return covers(later.point) || seen_at < later.queued_at ||
           std::ranges::any_of(later.after, covers);
}

bool Step::precedes(const Step& later) const {
    if (operation != later.operation) {
        return operation->precedes(*later.operation);
    }
    std::vector<bool> is_reached(later.node + 1);
    is_reached[later.node] = true;
    for (u32 index = later.node; index > node && !is_reached[node]; --index) {
        for (const u32 earlier : (*graph)[index]) {
            is_reached[earlier] = is_reached[earlier] || is_reached[index];
        }
    }
    return is_reached[node];
}

namespace stream_order {
namespace {

std::atomic<bool> has_started = false;

struct Ledger {
    std::mutex mutex;
    std::condition_variable some_ended;
    u64 now = 0;
    std::map<u64, std::deque<std::shared_ptr<Operation>>> unseen; ///< By stream. None is empty.
    std::map<u64, std::shared_ptr<const Operation>> unfinished;   ///< By `queued_at`.

    /// The last operation up to `point` that the host has not seen to end, or null.
    std::shared_ptr<Operation> last_unseen(StreamPoint point) const {
        const auto found = unseen.find(point.stream);
        if (found == unseen.end()) {
            return nullptr;
        }
        const auto next =
            std::ranges::upper_bound(found->second, point.position, {},
                                     [](const auto& other) { return other->point.position; });
        return next != found->second.begin() ? *std::prev(next) : nullptr;
    }

    /// What the host has seen is left out, which keeps the list short.
    void add_point(Operation& operation, StreamPoint point) const {
        if (point.stream == operation.point.stream || !last_unseen(point)) {
            return;
        }
        const auto known = std::ranges::find(operation.after, point.stream, &StreamPoint::stream);
        if (known == operation.after.end()) {
            operation.after.push_back(point);
        } else {
            known->position = std::max(known->position, point.position);
        }
    }

    void follow(Operation& operation, StreamPoint point) const {
        if (const std::shared_ptr<Operation> earlier = last_unseen(point)) {
            add_point(operation, earlier->point);
            for (const StreamPoint further : earlier->after) {
                add_point(operation, further);
            }
        }
    }

    /// It is enough to look at the first of each stream.
    bool all_unfinished_follow(const Operation& operation) const {
        return std::ranges::all_of(unseen, [&](const auto& stream) {
            const auto first = std::ranges::partition_point(stream.second, [&](const auto& other) {
                return !unfinished.contains(other->queued_at);
            });
            return first == stream.second.end() || operation.precedes(**first);
        });
    }

    void mark_seen(StreamPoint point) {
        const auto found = unseen.find(point.stream);
        if (found == unseen.end()) {
            return;
        }
        auto& queue = found->second;
        for (; !queue.empty() && queue.front()->point.position <= point.position;
             queue.pop_front()) {
            queue.front()->seen_at = now;
        }
        if (queue.empty()) {
            unseen.erase(found);
        }
    }
};

} // namespace

void start() {
    immortal<Ledger>();
    has_started = true;
}

bool is_followed() noexcept {
    return has_started.load(std::memory_order_acquire);
}

std::shared_ptr<const Operation> note_queued(int device, StreamPoint point,
                                             std::optional<StreamPoint> awaited) {
    if (!is_followed()) {
        return nullptr;
    }
    auto operation = std::make_shared<Operation>();
    operation->device = device;
    operation->point = point;
    Ledger& ledger = immortal<Ledger>();
    const std::lock_guard lock(ledger.mutex);
    operation->queued_at = ++ledger.now;
    ledger.follow(*operation, point);
    if (awaited) {
        ledger.follow(*operation, *awaited);
    }
    ledger.unseen[point.stream].push_back(operation);
    ledger.unfinished.emplace(operation->queued_at, operation);
    return operation;
}

void note_ended(const Operation& operation) noexcept {
    Ledger& ledger = immortal<Ledger>();
    const std::lock_guard lock(ledger.mutex);
    ledger.unfinished.erase(operation.queued_at);
    ledger.some_ended.notify_all();
}

void note_awaited(StreamPoint point) noexcept {
    if (!is_followed()) {
        return;
    }
    Ledger& ledger = immortal<Ledger>();
    const std::lock_guard lock(ledger.mutex);
    if (const auto found = ledger.unseen.find(point.stream); found != ledger.unseen.end()) {
        for (const std::shared_ptr<Operation>& operation : found->second) {
            if (operation->point.position > point.position) {
                break;
            }
            operation->is_awaited = true;
        }
    }
}

bool stands_alone(const Operation& operation) {
    Ledger& ledger = immortal<Ledger>();
    const std::lock_guard lock(ledger.mutex);
    return operation.is_awaited && ledger.all_unfinished_follow(operation);
}

void note_seen(StreamPoint point) noexcept {
    if (!is_followed()) {
        return;
    }
    Ledger& ledger = immortal<Ledger>();
    const std::lock_guard lock(ledger.mutex);
    if (const std::shared_ptr<Operation> last = ledger.last_unseen(point)) {
        ledger.mark_seen(point);
        for (const StreamPoint further : last->after) {
            ledger.mark_seen(further);
        }
    }
}

bool is_history(const Operation& operation) {
    Ledger& ledger = immortal<Ledger>();
    const std::lock_guard lock(ledger.mutex);
    return operation.seen_at <
           (ledger.unfinished.empty() ? ledger.now + 1 : ledger.unfinished.begin()->first);
}

void let_others_catch_up(const Operation& operation) {
    // They may be endless, or be waiting for this in a way that cannot be seen.
    constexpr std::chrono::seconds patience(2);
    Ledger& ledger = immortal<Ledger>();
    std::unique_lock lock(ledger.mutex);
    ledger.some_ended.wait_for(lock, patience, [&] {
        return std::ranges::all_of(ledger.unfinished, [&](const auto& other) {
            return other.second->device != operation.device || operation.precedes(*other.second);
        });
    });
}

const Step*& current_step() noexcept {
    thread_local const Step* step = nullptr;
    return step;
}

} // namespace stream_order
} // namespace gx::cpu
