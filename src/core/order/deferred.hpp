#pragma once

#include "base/function_ref.hpp"
#include "core/order/fence.hpp"

#include <map>

namespace gx::core {

/// Items that each wait for some queued work to end. They are kept by stream and in its order, so
/// a sweep asks the driver about each stream, and not about each item.
template <class Item>
class Deferred {
public:
    using Release = FunctionRef<void(Item&)>;

    /// Takes over both, unless it throws. The fence must not be empty.
    void add(Fence& fence, Item& item) {
        const Key key = key_of(fence);
        const std::scoped_lock lock(mutex_);
        Waiting& added = items_.emplace(key, Waiting{})->second;
        added = {std::move(fence), std::move(item)};
        newest_ = key.first;
    }

    /// Releases the items whose work has ended, and says how the rest stand.
    Progress sweep(Release release) noexcept { return sweep(release, false); }

    /// The same for the stream of the last item added, which is where a loop's own items are.
    void sweep_newest(Release release) noexcept { sweep(release, true); }

private:
    using Key = std::pair<std::uintptr_t, Ticket>;

    struct Waiting {
        Fence fence;
        Item item;
    };

    using Items = std::multimap<Key, Waiting>;

    static Key key_of(const Fence& fence) noexcept {
        const Fence::Point& first = fence.points().front();
        return {reinterpret_cast<std::uintptr_t>(first.timeline.get()), first.ticket};
    }

    Progress sweep(Release release, bool is_for_newest) noexcept {
        // Whoever returns from a sweep may count on the releases of one that ran beside it.
        const std::scoped_lock sweeping(sweeping_);
        Items ended;
        const Progress rest = take_ended(ended, is_for_newest);
        for (auto& [key, waiting] : ended) {
            release(waiting.item);
        }
        return rest;
    }

    Progress take_ended(Items& ended, bool is_for_newest) noexcept {
        const std::scoped_lock lock(mutex_);
        bool is_running = false;
        auto next = is_for_newest ? items_.lower_bound({newest_, 0}) : items_.begin();
        while (next != items_.end() && !(is_for_newest && next->first.first != newest_)) {
            const Key key = next->first;
            const Progress progress = next->second.fence.poll();
            is_running = is_running || progress == Progress::running;
            if (progress == Progress::ended) {
                ended.insert(items_.extract(next++));
            } else if (const Key later = key_of(next->second.fence); later != key) {
                auto moved = items_.extract(next++);
                moved.key() = later;
                items_.insert(std::move(moved));
            } else {
                next = items_.upper_bound({key.first, UINT64_MAX});
            }
        }
        if (items_.empty()) {
            return Progress::ended;
        }
        return is_running ? Progress::running : Progress::unknown;
    }

    std::mutex sweeping_;
    std::mutex mutex_;
    Items items_;
    std::uintptr_t newest_ = 0;
};

} // namespace gx::core
