#include "core/order/tracked_stream.hpp"

namespace gx::core {
namespace {

// Never destroyed, and made with no allocation.
union NoMemory {
    constexpr NoMemory() : uses() {}
    ~NoMemory() {}

    KeepAlive uses;
};

constinit NoMemory nothing_held;

} // namespace

const KeepAlive& Submission::no_memory() noexcept {
    return nothing_held.uses;
}

TrackedStream::TrackedStream(std::shared_ptr<QueuedWork> work, std::shared_ptr<Timeline> timeline,
                             TrackedStream* default_stream)
    : work_(std::move(work)), entry_(work_->add(std::move(timeline))), timeline_(entry_.timeline()),
      default_stream_(default_stream) {}

TrackedStream::~TrackedStream() {
    if (default_stream_ != nullptr) {
        const std::scoped_lock lock(default_stream_->exposing_);
        std::erase(default_stream_->exposed_followers_, this);
        default_stream_->has_exposed_followers_ = !default_stream_->exposed_followers_.empty();
    }
    work_->close(entry_);
}

void TrackedStream::wait_for(Timeline& other) {
    const Submission submission(*this, Submission::no_memory());
    timeline_.wait_for(other);
}

CUstream TrackedStream::expose() {
    TrackedStream& leader = default_stream_ != nullptr ? *default_stream_ : *this;
    {
        const std::scoped_lock lock(leader.exposing_);
        if (!is_exposed_ && default_stream_ != nullptr) {
            leader.exposed_followers_.push_back(this);
            leader.has_exposed_followers_ = true;
        }
        if (!std::exchange(is_exposed_, true)) {
            timeline_.begin_sharing();
        }
    }
    const Submission after_plain_calls(*this);
    return native();
}

CUstream TrackedStream::lend() {
    const Submission after_plain_calls(*this);
    timeline_.begin_sharing();
    ++loans_;
    return native();
}

void TrackedStream::require_lent() const {
    if (loans_ <= 0) {
        fail(Status::state, "The stream is not lent. Call gx_stream_lend first.");
    }
}

void TrackedStream::take_back(bool holds_plain_calls) {
    --loans_;
    note_work(nullptr);
    timeline_.end_sharing();
    work_->note_unseen(entry_, 0);
    if (holds_plain_calls && default_stream_ != nullptr) {
        default_stream_->wait_for(timeline_);
    }
}

void TrackedStream::follow_default_stream() {
    const Ticket latest = default_stream_->timeline_.latest();
    if (latest != default_work_followed_ && timeline_.wait_for(default_stream_->timeline_)) {
        default_work_followed_ = latest;
    }
}

void TrackedStream::note_work(const KeepAlive* uses) noexcept {
    const Ticket ticket = timeline_.count_work();
    const auto note_uses = [&] {
        uses->for_each([&](const auto& resource) { resource->note_use(timeline_, ticket); });
    };
    if (uses == nullptr || !attempt(note_uses) || uses->has_unseen()) {
        work_->note_unseen(entry_, ticket);
    }
    if (has_exposed_followers_) [[unlikely]] {
        hold_up_exposed_streams();
    }
}

void TrackedStream::hold_up_exposed_streams() noexcept {
    const std::scoped_lock lock(exposing_);
    for (TrackedStream* follower : exposed_followers_) {
        attempt_twice([&] { follower->follow_default_stream(); });
    }
}

} // namespace gx::core
