#include "core/streams/event.hpp"

#include "core/streams/graph.hpp"

namespace gx::core {

Event::Event(std::shared_ptr<Context> context, bool is_timed)
    : context_(std::move(context)),
      native_(driver::make_event(context_->driver(),
                                 is_timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING)),
      is_timed_(is_timed) {}

void Event::record(const Stream* stream) {
    const WorkTarget target = work_target(*context_, stream);
    if (target.recording) {
        PlaceInGraph place{target.recording->graph().weak_from_this(),
                           target.recording->last_nodes()};
        const std::scoped_lock lock(mutex_);
        place_ = std::move(place);
        return;
    }
    const Submission submission(target.queue, Submission::no_memory());
    context_->driver().check(context_->api().EventRecord(native_.get(), submission.stream()),
                             "record an event");
    is_recorded_ = true;
    const std::scoped_lock lock(mutex_);
    place_.reset();
}

std::optional<Event::PlaceInGraph> Event::place_in_graph() const {
    const std::scoped_lock lock(mutex_);
    return place_;
}

void Event::require_live() const {
    if (place_in_graph()) {
        fail(Status::state, "The event was last recorded into a graph, where it only orders the "
                            "streams of that recording. Record it again, outside the graph.");
    }
}

void Event::synchronize() const {
    require_live();
    const driver::Current current(context_->driver());
    context_->driver().check(context_->api().EventSynchronize(native_.get()), "wait for an event");
}

bool Event::is_done() const {
    require_live();
    const driver::Current current(context_->driver());
    return driver::is_ready(context_->driver(), context_->api().EventQuery(native_.get()),
                            "query an event");
}

void Event::hold_up(Stream& stream) const {
    if (const auto place = place_in_graph()) {
        if (const auto graph = place->graph.lock(); graph && graph->is_recording()) {
            return stream.join(*graph)->follow(place->nodes);
        }
    }
    TrackedStream& queue = stream.live_queue("gx_stream_wait, for an event from outside,");
    if (&queue.context().api() != &context_->api()) {
        fail(Status::unsupported, "A stream of ", queue.context().id(),
             " cannot wait for an event of ", context_->driver().id(),
             ". Wait for the event on the host.");
    }
    const Submission submission(queue, Submission::no_memory());
    hold_up(submission.stream());
}

void Event::hold_up(CUstream stream) const {
    require_live();
    context_->driver().check(context_->api().StreamWaitEvent(stream, native_.get(), 0),
                             "wait for an event");
}

double Event::milliseconds_since(const Event& start) const {
    context_->require_same_device(*start.context_, "The start event");
    for (const Event* event : {&start, this}) {
        event->require_live();
        if (!event->is_timed_ || !event->is_recorded_) {
            fail(Status::state, "Could not measure the time: the ",
                 event == this ? "stop" : "start",
                 event->is_timed_ ? " event has not been recorded."
                                  : " event was created without timing.");
        }
        event->synchronize();
    }
    const driver::Current current(context_->driver());
    float milliseconds = 0;
    context_->driver().check(
        context_->api().EventElapsedTime(&milliseconds, start.native_.get(), native_.get()),
        "measure the time");
    return milliseconds;
}

} // namespace gx::core
