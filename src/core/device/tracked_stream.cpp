#include "core/device/tracked_stream.hpp"

#include <algorithm>
#include <mutex>

namespace gx::core {

TrackedStream::TrackedStream(const driver::PrimaryContext& context, int priority,
                             std::shared_ptr<TrackedStream> default_stream)
    : context_(context), marker_(driver::make_event(context)),
      owned_(driver::make_stream(context, priority)), native_(owned_.get()),
      default_stream_(std::move(default_stream)) {}

TrackedStream::TrackedStream(const driver::PrimaryContext& context, CUstream borrowed,
                             std::shared_ptr<TrackedStream> default_stream)
    : context_(context), marker_(driver::make_event(context)), native_(borrowed),
      default_stream_(std::move(default_stream)) {
    expose();
}

CUstream TrackedStream::expose() {
    const Submission after_plain_calls(*this);
    is_exposed_ = true;
    return native_;
}

bool TrackedStream::is_done() {
    const std::uint64_t seen = submitted_;
    const driver::Current current(context_);
    const CUresult result = context_.api().StreamQuery(native_);
    if (result == CUDA_ERROR_NOT_READY) {
        return false;
    }
    context_.check(result, "query a stream");
    settled_ = seen;
    return true;
}

void TrackedStream::synchronize() {
    const std::uint64_t seen = submitted_;
    const driver::Current current(context_);
    context_.check(context_.api().StreamSynchronize(native_), "finish the queued work");
    settled_ = seen;
}

void TrackedStream::finish() {
    if (may_have_work()) {
        synchronize();
    }
}

void TrackedStream::wait_for(TrackedStream& other) {
    if (&other == this || !other.may_have_work()) {
        return;
    }
    // Of two recordings at once, the one that covers less work might be the one that stays.
    const std::scoped_lock lock(other.marker_mutex_);
    {
        const driver::Current current(other.context_);
        other.context_.check(context_.api().EventRecord(other.marker_.get(), other.native_),
                             "order two streams");
    }
    const driver::Current current(context_);
    context_.check(context_.api().StreamWaitEvent(native_, other.marker_.get(), 0),
                   "order two streams");
    note_work();
}

void TrackedStream::follow_default_stream() {
    const std::uint64_t seen = default_stream_->submitted_;
    if (seen != default_work_seen_) {
        wait_for(*default_stream_);
        default_work_seen_ = seen;
    }
}

void StreamSet::add(const std::shared_ptr<TrackedStream>& queue) {
    const std::scoped_lock guard(lock_);
    const auto vacant = std::ranges::find_if(slots_, &std::weak_ptr<TrackedStream>::expired);
    if (vacant != slots_.end()) {
        *vacant = queue;
    } else {
        slots_.push_back(queue);
    }
}

void StreamSet::adopt_work_of(TrackedStream& queue) noexcept {
    if (!attempt([&] { released_work_.wait_for(queue); })) {
        attempt([&] { queue.synchronize(); });
    }
}

void StreamSet::for_each(FunctionRef<void(TrackedStream&)> visit) {
    for (std::size_t index = 0, count = 1; index < count; ++index) {
        std::shared_ptr<TrackedStream> queue;
        {
            const std::scoped_lock guard(lock_);
            count = slots_.size();
            queue = index < count ? slots_[index].lock() : nullptr;
        }
        if (queue) {
            visit(*queue);
        }
    }
    // Last, because a queue that has just gone left its work here first.
    visit(released_work_);
}

void StreamSet::finish() noexcept {
    for_each([](TrackedStream& queue) { attempt_twice([&] { queue.finish(); }); });
}

} // namespace gx::core
