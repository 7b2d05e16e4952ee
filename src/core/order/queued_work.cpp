#include "core/order/queued_work.hpp"

#include <functional>

namespace gx::core {

QueuedWork::QueuedWork() : poller_([this] { return drop_closed_streams(); }) {}

QueuedWork::Entry& QueuedWork::add(std::shared_ptr<Timeline> timeline) {
    auto entry = std::make_unique<Entry>(std::move(timeline));
    const std::scoped_lock guard(lock_);
    return *entries_.emplace_back(std::move(entry));
}

void QueuedWork::close(Entry& entry) noexcept {
    const std::shared_ptr<Timeline> timeline = entry.timeline_;
    const bool was_shared = timeline->is_shared();
    timeline->close();
    if (was_shared) {
        note_unseen(entry, timeline->latest());
    }
    if (timeline->is_over()) {
        drop(*timeline);
    } else {
        poller_.request();
    }
}

/// The caller holds the timeline, so the driver is not called under the lock.
void QueuedWork::drop(const Timeline& timeline) noexcept {
    const auto is_its = [&](const auto& entry) { return entry->timeline_.get() == &timeline; };
    const std::scoped_lock guard(lock_);
    if (const auto found = std::ranges::find_if(entries_, is_its); found != entries_.end()) {
        (*found)->move_to_end_of((*found)->unlisted_);
        entries_.erase(found);
    }
}

bool QueuedWork::drop_closed_streams() {
    bool has_more = false;
    for (const auto& timeline : timelines_where(std::mem_fn(&Timeline::is_closed))) {
        if (timeline->poll(timeline->latest()) == Progress::ended) {
            drop(*timeline);
        } else {
            has_more = true;
        }
    }
    return has_more;
}

void QueuedWork::note_unseen(Entry& entry, Ticket ticket) noexcept {
    const auto list_for_it = [&] { return entry.timeline().is_shared() ? &shared_ : &watched_; };
    {
        const std::scoped_lock guard(entry.lock_);
        entry.last_unseen_ = std::max(entry.last_unseen_, ticket);
        if (entry.list_ == list_for_it() && entry.last_unseen_at_ == current_moment()) [[likely]] {
            return;
        }
    }
    const std::scoped_lock guard(lock_);
    const std::scoped_lock entry_guard(entry.lock_);
    entry.last_unseen_at_ = current_moment();
    entry.move_to_end_of(*list_for_it());
}

void QueuedWork::add_peer(const std::shared_ptr<QueuedWork>& peer) {
    const std::scoped_lock guard(lock_);
    std::erase_if(peers_,
                  [&](const auto& known) { return known.expired() || known.lock() == peer; });
    peers_.push_back(peer);
}

Fence QueuedWork::work_that_may_use(const Resource& resource) {
    Fence fence;
    resource.add_uses_to(fence);
    std::vector<std::weak_ptr<QueuedWork>> peers;
    {
        const std::scoped_lock guard(lock_);
        add_unseen_to(fence, resource.birth());
        peers = peers_;
    }
    for (const auto& known : peers) {
        if (const auto peer = known.lock()) {
            const std::scoped_lock guard(peer->lock_);
            peer->add_unseen_to(fence, resource.birth());
        }
    }
    return fence;
}

/// Needs the lock. It visits no stream whose unseen work is all older than the resource.
void QueuedWork::add_unseen_to(Fence& fence, Moment birth) {
    for (Entry* entry : shared_) {
        fence.add(entry->timeline(), entry->timeline().latest());
    }
    for (auto after = watched_.end(); after != watched_.begin();) {
        Entry& entry = **std::prev(after);
        const std::scoped_lock guard(entry.lock_);
        if (entry.last_unseen_at_ < birth) {
            break;
        }
        if (entry.timeline().has_ended(entry.last_unseen_)) {
            entry.move_to_end_of(entry.unlisted_);
        } else {
            fence.add(entry.timeline(), entry.last_unseen_);
            --after;
        }
    }
}

void QueuedWork::add_all_to(Fence& fence) const {
    const std::scoped_lock guard(lock_);
    for (const auto& entry : entries_) {
        fence.add(entry->timeline(), entry->timeline().latest());
    }
}

std::vector<std::shared_ptr<Timeline>>
QueuedWork::timelines_where(FunctionRef<bool(Timeline&)> is_wanted) const {
    std::vector<std::shared_ptr<Timeline>> found;
    const std::scoped_lock guard(lock_);
    for (const auto& entry : entries_) {
        if (is_wanted(entry->timeline())) {
            found.push_back(entry->timeline_);
        }
    }
    return found;
}

void QueuedWork::finish() const noexcept {
    // From the back, because entries that are dropped meanwhile move the others forward.
    for (std::size_t left = SIZE_MAX; left != 0; --left) {
        std::shared_ptr<Timeline> timeline;
        {
            const std::scoped_lock guard(lock_);
            left = std::min(left, entries_.size());
            if (left == 0) {
                return;
            }
            timeline = entries_[left - 1]->timeline_;
        }
        attempt_twice([&] { timeline->finish(); });
    }
}

} // namespace gx::core
