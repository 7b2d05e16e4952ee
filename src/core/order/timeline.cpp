#include "core/order/timeline.hpp"

#include "base/backoff.hpp"
#include "driver/capture.hpp"

namespace gx::core {

Timeline::Timeline(SharedContext context, driver::OwnedStream stream, const void* owner)
    : context_(std::move(context)), owned_(std::move(stream)), native_(owned_.get()), owner_(owner),
      for_waiters_(driver::make_event(*context_)) {}

Timeline::Timeline(SharedContext context, CUstream borrowed, const void* owner)
    : context_(std::move(context)), native_(borrowed), owner_(owner),
      for_waiters_(driver::make_event(*context_)) {}

void Timeline::settle(Ticket ticket) noexcept {
    Ticket known = settled_;
    while (known < ticket && !settled_.compare_exchange_weak(known, ticket)) {
    }
}

bool Timeline::is_being_captured() const {
    return is_shared() && driver::is_being_captured(*context_, native_);
}

Progress Timeline::poll(Ticket ticket) noexcept {
    if (has_ended(ticket)) {
        return Progress::ended;
    }
    Progress progress = Progress::unknown;
    attempt([&] {
        const driver::BesideCaptures current(*context_);
        const std::scoped_lock lock(mutex_);
        progress = ask_driver(ticket);
    });
    return progress;
}

Progress Timeline::ask_driver(Ticket ticket) {
    while (!markers_.empty() && is_passed(markers_.front())) {
        settle(markers_.front().ticket);
        spare_markers_.splice(spare_markers_.end(), markers_, markers_.begin());
    }
    if (has_ended(ticket)) {
        return Progress::ended;
    }
    if (!markers_.empty() && (markers_.back().ticket >= ticket || is_gone())) {
        return Progress::running;
    }

    const Ticket last = submitted_;
    // A capture of a shared stream may begin at any moment, and a query would spoil it.
    CUresult result = CUDA_ERROR_NOT_READY;
    if (is_gone()) {
        result = CUDA_SUCCESS;
    } else if (!is_shared()) {
        result = context_->api().StreamQuery(native_);
    }
    try {
        if (result == CUDA_ERROR_NOT_READY) {
            return add_marker(last) ? Progress::running : Progress::unknown;
        }
        context_->check(result, "query a stream");
    } catch (const Failure& failure) {
        if (failure.status() != Status::fault) {
            throw;
        }
        // A fault ends all work, though on the CPU device not at once.
        context_->api().StreamSynchronize(native_);
    }
    settle(last);
    return Progress::ended;
}

bool Timeline::is_passed(const Marker& marker) const {
    const CUresult result = context_->api().EventQuery(marker.event.get());
    if (driver::is_fault(result)) {
        context_->api().EventSynchronize(marker.event.get());
    } else if (result != CUDA_ERROR_NOT_READY) {
        context_->check(result, "query an event");
    }
    return result != CUDA_ERROR_NOT_READY;
}

bool Timeline::add_marker(Ticket ticket) {
    if (is_being_captured()) {
        return false;
    }
    if (spare_markers_.empty()) {
        spare_markers_.push_back({.event = driver::make_event(*context_)});
    }
    Marker& marker = spare_markers_.front();
    context_->check(context_->api().EventRecord(marker.event.get(), native_), "mark a stream");
    // If a capture began meanwhile, the event may be part of it, and must not be queried.
    if (is_being_captured()) {
        return false;
    }
    marker.ticket = ticket;
    markers_.splice(markers_.end(), spare_markers_, spare_markers_.begin());
    return true;
}

bool Timeline::is_idle() const {
    const driver::BesideCaptures current(*context_);
    return !is_being_captured() && driver::is_idle(*context_, native_);
}

bool Timeline::is_done() {
    const Ticket last = submitted_;
    const driver::Current current(*context_);
    if (!driver::is_idle(*context_, native_)) {
        return false;
    }
    settle(last);
    return true;
}

void Timeline::synchronize() {
    const Ticket last = submitted_;
    if (is_gone()) {
        for (const Backoff backoff; poll(last) == Progress::running;) {
            backoff.pause();
        }
        return;
    }
    const driver::Current current(*context_);
    context_->check(context_->api().StreamSynchronize(native_), "finish the queued work");
    settle(last);
}

void Timeline::finish() {
    if (!has_ended(latest())) {
        synchronize();
    }
}

bool Timeline::wait_for(Timeline& other) {
    if (&other == this || other.has_ended(other.latest())) {
        return true;
    }
    const driver::Current current(*context_);
    if (is_being_captured()) {
        return false;
    }
    // Of two recordings at once, the one that covers less work might be the one that stays.
    const std::scoped_lock lock(other.mutex_);
    CUevent event = other.for_waiters_.get();
    if (!other.is_gone()) {
        const driver::Current theirs(*other.context_);
        if (other.is_being_captured()) {
            return false;
        }
        other.context_->check(context_->api().EventRecord(event, other.native_),
                              "order two streams");
    } else if (!other.markers_.empty()) {
        event = other.markers_.back().event.get();
    }
    context_->check(context_->api().StreamWaitEvent(native_, event, 0), "order two streams");
    count_work();
    return true;
}

void Timeline::close() noexcept {
    const Ticket last = latest();
    if (poll(last) == Progress::unknown && !owned_) {
        // With no marker to go by, this is the last chance to learn when its work ends.
        attempt_twice([this] {
            const driver::Current current(*context_);
            if (!is_being_captured()) {
                synchronize();
            }
        });
    }
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    sharers_ = 0;
}

} // namespace gx::core
