#pragma once

#include "core/order/queued_work.hpp"
#include "transfer/staging/stream_stager.hpp"

namespace gx::core {

/// A stream that takes work. It keeps the one rule between streams: work on any other comes after
/// what its default stream had been given by then.
class TrackedStream {
public:
    /// With no `default_stream`, this is one.
    TrackedStream(std::shared_ptr<QueuedWork> work, std::shared_ptr<Timeline> timeline,
                  TrackedStream* default_stream = nullptr);
    ~TrackedStream();

    TrackedStream(const TrackedStream&) = delete;
    TrackedStream& operator=(const TrackedStream&) = delete;

    Timeline& timeline() const noexcept { return timeline_; }
    const driver::PrimaryContext& context() const noexcept { return timeline_.context(); }
    CUstream native() const noexcept { return timeline_.native(); }

    transfer::StreamStaging& staging() noexcept { return staging_; }

    bool is_done() { return timeline_.is_done(); }
    void synchronize() { timeline_.synchronize(); }
    void finish() { timeline_.finish(); }

    /// Makes later work here wait for what `other` has been given, on any device of its kind.
    void wait_for(Timeline& other);

    /// Gives the stream out for good. Others may then add work at any time, so each plain call
    /// orders itself before this stream at once.
    CUstream expose();

    /// Gives the stream out until take_back(), after the plain calls so far.
    CUstream lend();
    void require_lent() const;
    void take_back(bool holds_plain_calls);

private:
    friend class Submission;

    void follow_default_stream();
    void note_work(const KeepAlive* uses) noexcept;
    void hold_up_exposed_streams() noexcept;

    std::shared_ptr<QueuedWork> work_;
    QueuedWork::Entry& entry_;
    Timeline& timeline_;
    TrackedStream* default_stream_;
    std::atomic<Ticket> default_work_followed_ = 0;
    std::atomic<int> loans_ = 0;
    transfer::StreamStaging staging_;

    std::mutex exposing_; ///< A default stream's also guards its followers' `is_exposed_`.
    bool is_exposed_ = false;
    std::vector<TrackedStream*> exposed_followers_;
    std::atomic<bool> has_exposed_followers_ = false;
};

/// The scope in which work is added to a stream, with its context current.
class Submission {
public:
    /// For work that may use any memory.
    explicit Submission(TrackedStream& stream) : Submission(stream, nullptr) {}

    /// For work that uses only `uses`.
    Submission(TrackedStream& stream, const KeepAlive& uses) : Submission(stream, &uses) {}

    ~Submission() { stream_.note_work(uses_); }

    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;

    CUstream stream() const noexcept { return stream_.native(); }

    /// What events and callbacks use.
    static const KeepAlive& no_memory() noexcept;

private:
    Submission(TrackedStream& stream, const KeepAlive* uses)
        : stream_(stream), uses_(uses), current_(stream.context()) {
        if (stream.default_stream_ != nullptr) {
            stream.follow_default_stream();
        }
    }

    TrackedStream& stream_;
    const KeepAlive* uses_;
    driver::Current current_;
};

} // namespace gx::core
