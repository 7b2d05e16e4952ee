#pragma once

#include "core/streams/branch.hpp"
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

    /// Makes the stream's later work wait for the event. If the event is in a recording, the stream
    /// joins that.
    void hold_up(Stream& stream) const;

    /// The same for a stream of gx's own, with a context current.
    void hold_up(CUstream stream) const;

    double milliseconds_since(const Event& start) const;

private:
    struct PlaceInGraph {
        std::weak_ptr<Graph> graph;
        GraphNodes nodes;
    };

    std::optional<PlaceInGraph> place_in_graph() const;
    void require_live() const;

    std::shared_ptr<Context> context_;
    driver::OwnedEvent native_;
    bool is_timed_;
    std::atomic<bool> is_recorded_ = false;
    mutable std::mutex mutex_;
    std::optional<PlaceInGraph> place_; ///< Set if its last recording was in a graph.
};

} // namespace gx::core
