#pragma once

#include "driver/owned.hpp"

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

namespace gx::core {

/// Stands for the first so many submissions to a stream.
using Ticket = std::uint64_t;

enum class Progress : std::uint8_t {
    ended,
    running,
    unknown, ///< Another library is capturing the stream, or the driver has failed.
};

/// How far a driver stream has got. It counts the work given and the work seen to have ended, so
/// most questions need no call to the driver. It may outlive the user's handle to the stream.
class Timeline : public std::enable_shared_from_this<Timeline> {
public:
    using SharedContext = std::shared_ptr<const driver::PrimaryContext>;

    /// `owner` is just a label.
    Timeline(SharedContext context, driver::OwnedStream stream, const void* owner);
    Timeline(SharedContext context, CUstream borrowed, const void* owner);

    const driver::PrimaryContext& context() const noexcept { return *context_; }
    CUstream native() const noexcept { return native_; }
    const void* owner() const noexcept { return owner_; }

    /// Call it once the work is queued, so that a concurrent wait cannot settle it early.
    Ticket count_work() noexcept { return ++submitted_; }

    /// Covers all the work so far, that of other libraries too.
    Ticket latest() noexcept { return is_shared() ? count_work() : submitted_.load(); }

    /// While a stream is shared, other libraries add work that gx does not see.
    bool is_shared() const noexcept { return sharers_ != 0; }
    void begin_sharing() noexcept { ++sharers_; }
    void end_sharing() noexcept { --sharers_; }

    /// Answers from what is known already.
    bool has_ended(Ticket ticket) const noexcept { return ticket <= settled_; }

    /// Asks the driver. Work that is queued after the first such call never delays the answer.
    Progress poll(Ticket ticket) noexcept;

    /// A hint, from the driver's view of the stream. One that others may be capturing is not asked.
    bool is_idle() const;

    /// These are about all the work so far, and throw if it has failed.
    bool is_done();
    void synchronize();

    /// As synchronize(), unless the stream is known to be idle.
    void finish();

    /// Makes later work here wait for what `other` has been given, on any device of its kind.
    /// Returns false if it cannot, because another library is capturing either stream.
    bool wait_for(Timeline& other);

    /// No more work will come, and a borrowed stream may be destroyed.
    void close() noexcept;

    /// Whether it is closed, and known to be idle.
    bool is_over() const noexcept { return is_closed_ && has_ended(submitted_); }
    bool is_closed() const noexcept { return is_closed_; }

private:
    /// An event that was recorded after the work of a ticket.
    struct Marker {
        Ticket ticket = 0;
        driver::OwnedEvent event;
    };

    bool is_gone() const noexcept { return is_closed_ && !owned_; }
    bool is_being_captured() const;
    void settle(Ticket ticket) noexcept;

    // These need the lock, and the context current.
    Progress ask_driver(Ticket ticket);
    bool is_passed(const Marker& marker) const;
    bool add_marker(Ticket ticket);

    SharedContext context_;
    driver::OwnedStream owned_;
    CUstream native_;
    const void* owner_;
    std::atomic<Ticket> submitted_ = 0;
    std::atomic<Ticket> settled_ = 0;
    std::atomic<int> sharers_ = 0;
    std::atomic<bool> is_closed_ = false;

    std::mutex mutex_;
    std::list<Marker> markers_; ///< Oldest first.
    std::list<Marker> spare_markers_;
    driver::OwnedEvent for_waiters_;
};

} // namespace gx::core
