#pragma once

#include "base/function_ref.hpp"
#include "core/order/resource.hpp"
#include "platform/poller.hpp"

namespace gx::core {

/// Knows all of a device's streams, and which of their work may use a given resource.
///
/// Most work names what it uses, and each resource keeps its own record of that. What is left is
/// "unseen" work: other libraries', and kernels that may follow addresses stored in memory. It may
/// use any resource that is older than it.
class QueuedWork {
public:
    /// A stream's place here. Its TrackedStream keeps it, so that no launch has to search.
    class Entry {
    public:
        explicit Entry(std::shared_ptr<Timeline> timeline) : timeline_(std::move(timeline)) {}

        Timeline& timeline() const noexcept { return *timeline_; }

    private:
        friend class QueuedWork;
        using Watched = std::list<Entry*>;

        void move_to_end_of(Watched& list) noexcept {
            list.splice(list.end(), *list_, node_);
            list_ = &list;
        }

        std::shared_ptr<Timeline> timeline_;
        SpinLock lock_;
        Watched unlisted_{this}; ///< Holds its node while no list does, so that no move can fail.
        Watched* list_ = &unlisted_;
        Watched::iterator node_ = unlisted_.begin();
        Ticket last_unseen_ = 0;
        Moment last_unseen_at_ = 0;
    };

    QueuedWork();

    /// The entry lasts until close().
    Entry& add(std::shared_ptr<Timeline> timeline);

    /// The stream is remembered until its work has ended.
    void close(Entry& entry) noexcept;

    /// Call it for each piece of unseen work, and once a stream is shared or no longer is.
    void note_unseen(Entry& entry, Ticket ticket) noexcept;

    /// From now on, that device's unseen work may use this one's memory too.
    void add_peer(const std::shared_ptr<QueuedWork>& peer);

    Fence work_that_may_use(const Resource& resource);
    void add_all_to(Fence& fence) const;

    /// `is_wanted` runs under a lock, and must be quick.
    std::vector<std::shared_ptr<Timeline>>
    timelines_where(FunctionRef<bool(Timeline&)> is_wanted) const;

    /// Waits for every stream, and needs no memory for it. For clean-up that has nothing better.
    void finish() const noexcept;

private:
    void add_unseen_to(Fence& fence, Moment birth);
    bool drop_closed_streams();
    void drop(const Timeline& timeline) noexcept;

    mutable SpinLock lock_;
    std::vector<std::unique_ptr<Entry>> entries_;
    Entry::Watched shared_;  ///< Those that others may be adding work to.
    Entry::Watched watched_; ///< The rest that may have unseen work, by when it was last queued.
    std::vector<std::weak_ptr<QueuedWork>> peers_;
    platform::Poller poller_;
};

} // namespace gx::core
