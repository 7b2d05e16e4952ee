#pragma once

#include "core/streams/stream.hpp"

namespace gx::core {

class Event {
public:
    Event(std::shared_ptr<Context> context, bool is_timed);

    const std::shared_ptr<Context>& context() const noexcept { return context_; }

    /// On `stream`, or on the default stream if that is null.
    void record(const Stream* stream);
    void synchronize() const;
    bool is_done() const;

    /// Makes the queue's later work wait for the event.
    void hold_up(TrackedStream& queue) const;

    double milliseconds_since(const Event& start) const;

private:
    std::shared_ptr<Context> context_;
    driver::OwnedEvent native_;
    bool is_timed_;
    std::atomic<bool> is_recorded_ = false;
};

} // namespace gx::core
