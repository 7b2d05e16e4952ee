#pragma once

#include "core/device/context.hpp"

namespace gx::core {

class Stream {
public:
    /// The context's default stream.
    explicit Stream(std::shared_ptr<Context> context);
    Stream(std::shared_ptr<Context> context, int priority);
    Stream(std::shared_ptr<Context> context, CUstream borrowed);
    ~Stream();

    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    const std::shared_ptr<Context>& context() const noexcept { return context_; }
    WorkTarget work_target() const;

    /// For an operation that cannot be recorded.
    TrackedStream& live_queue(std::string_view operation) const;

    void begin_recording();
    std::shared_ptr<Graph> end_recording();

    /// Stops recording, and gives the unfinished graph, or null.
    std::shared_ptr<Graph> take_recording() noexcept;

private:
    bool is_default() const noexcept { return queue_.get() == &context_->queue(); }

    std::shared_ptr<Context> context_;
    std::shared_ptr<TrackedStream> queue_;
    std::atomic<bool> is_recording_ = false; ///< Spares an ordinary launch the lock.
    mutable SpinLock lock_;
    std::shared_ptr<Graph> recording_;
};

/// The route for work of `context` on `stream`, or on its default stream if that is null.
WorkTarget work_target(Context& context, const Stream* stream);

} // namespace gx::core
