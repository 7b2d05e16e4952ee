#include "core/streams/stream.hpp"

#include "core/streams/graph.hpp"

namespace gx::core {
namespace {

CUstream vetted_for_borrowing(const Context& context, CUstream stream) {
    if (stream == CU_STREAM_PER_THREAD) {
        fail(Status::argument, "The per-thread default stream cannot be borrowed, because it is "
                               "another stream on each thread. Create a stream.");
    }
    const driver::Current current(context.driver());
    CUcontext owner = nullptr;
    context.driver().check(context.api().StreamGetCtx(stream, &owner), "borrow a stream");
    if (owner != context.driver().native()) {
        fail(Status::argument, "Could not borrow the stream: it is not of the primary context of ",
             context.driver().id(), ". Create it with that context current.");
    }
    return stream;
}

} // namespace

Stream::Stream(std::shared_ptr<Context> context)
    : context_(std::move(context)), queue_(context_->allocator()->queue()) {}

Stream::Stream(std::shared_ptr<Context> context, int priority)
    : context_(std::move(context)),
      queue_(std::make_shared<TrackedStream>(context_->driver(), priority,
                                             context_->allocator()->queue())) {
    context_->device().queues().add(queue_);
}

Stream::Stream(std::shared_ptr<Context> context, CUstream borrowed)
    : context_(std::move(context)),
      queue_(std::make_shared<TrackedStream>(context_->driver(),
                                             vetted_for_borrowing(*context_, borrowed),
                                             context_->allocator()->queue())) {
    context_->device().queues().add(queue_);
}

Stream::~Stream() {
    if (!is_default()) {
        context_->device().queues().adopt_work_of(*queue_);
    }
}

WorkTarget Stream::work_target() const {
    if (!is_recording_) [[likely]] {
        return {*context_, *queue_, nullptr};
    }
    const std::scoped_lock guard(lock_);
    return {*context_, *queue_, recording_};
}

TrackedStream& Stream::live_queue(std::string_view operation) const {
    work_target().require_live(operation);
    return *queue_;
}

void Stream::begin_recording() {
    if (is_default()) {
        fail(Status::state, "The default stream cannot record a graph, because plain calls from "
                            "any thread go to it. Create a stream for the recording.");
    }
    auto graph = std::make_shared<Graph>(context_);
    const std::scoped_lock guard(lock_);
    if (recording_) {
        fail(Status::state, "The stream is recording already. End that recording first.");
    }
    recording_ = std::move(graph);
    is_recording_ = true;
}

std::shared_ptr<Graph> Stream::end_recording() {
    std::shared_ptr<Graph> graph = take_recording();
    if (!graph) {
        fail(Status::state, "The stream is not recording. Call gx_graph_begin first.");
    }
    graph->end_recording();
    return graph;
}

std::shared_ptr<Graph> Stream::take_recording() noexcept {
    const std::scoped_lock guard(lock_);
    is_recording_ = false;
    return std::move(recording_);
}

WorkTarget work_target(Context& context, const Stream* stream) {
    if (stream == nullptr) {
        return context.work_target();
    }
    context.require_same_device(*stream->context(), "The stream");
    return stream->work_target();
}

} // namespace gx::core
