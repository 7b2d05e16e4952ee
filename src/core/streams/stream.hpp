#pragma once

#include "core/device/context.hpp"
#include "core/streams/recording_threads.hpp"

namespace gx::core {

class Graph;

/// The user's handle to a stream, which also says whether its work is being recorded.
class Stream {
public:
    /// The context's default stream.
    explicit Stream(std::shared_ptr<Context> context);
    Stream(std::shared_ptr<Context> context, int priority);
    Stream(std::shared_ptr<Context> context, CUstream borrowed);

    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    const std::shared_ptr<Context>& context() const noexcept { return context_; }
    WorkTarget work_target() const;

    /// For an operation that cannot be recorded.
    TrackedStream& live_queue(std::string_view operation) const;

    /// Gives the stream to another library, with the context current on this thread.
    CUstream lend() const;
    void take_back(bool holds_plain_calls) const;

    void begin_recording();
    std::shared_ptr<Graph> end_recording();

    /// Stops the recording that began here, and gives the unfinished graph, or null.
    std::shared_ptr<Graph> take_recording() noexcept;

    /// Makes this stream record into `graph` too, until that recording ends.
    std::shared_ptr<Branch> join(Graph& graph);

private:
    /// Needs the lock. Null unless recording.
    std::shared_ptr<Branch> open_branch() const noexcept;

    void refuse_if_default() const;

    std::shared_ptr<Context> context_;
    mutable std::optional<TrackedStream> own_queue_;
    TrackedStream& queue_;

    mutable std::atomic<bool> may_be_recording_ = false; ///< Spares an ordinary launch the lock.
    mutable std::mutex mutex_;
    std::weak_ptr<Branch> branch_;
    std::shared_ptr<Graph> begun_; ///< Null if the recording began on another stream.
    std::optional<RecordingThread> recorder_;
};

/// Where work of `context` goes: to `stream`, or to its default stream if that is null.
WorkTarget work_target(Context& context, const Stream* stream);

} // namespace gx::core
