#include "core/streams/stream.hpp"

#include "core/streams/graph.hpp"

namespace gx::core {
namespace {

std::shared_ptr<Timeline> borrow_timeline(const Context& context, CUstream stream) {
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
    return std::make_shared<Timeline>(context.device().shared_driver(), stream, &context);
}

} // namespace

Stream::Stream(std::shared_ptr<Context> context)
    : context_(std::move(context)), queue_(context_->queue()) {}

Stream::Stream(std::shared_ptr<Context> context, int priority)
    : context_(std::move(context)),
      queue_(own_queue_.emplace(context_->device().work(), context_->make_timeline(priority),
                                &context_->queue())) {}

Stream::Stream(std::shared_ptr<Context> context, CUstream borrowed)
    : context_(std::move(context)),
      queue_(own_queue_.emplace(context_->device().work(), borrow_timeline(*context_, borrowed),
                                &context_->queue())) {
    queue_.expose();
}

std::shared_ptr<Branch> Stream::open_branch() const noexcept {
    std::shared_ptr<Branch> branch = branch_.lock();
    may_be_recording_ = branch && branch->graph().is_recording();
    return may_be_recording_ ? branch : nullptr;
}

WorkTarget Stream::work_target() const {
    if (!may_be_recording_) [[likely]] {
        return {*context_, queue_, nullptr};
    }
    const std::scoped_lock lock(mutex_);
    return {*context_, queue_, open_branch()};
}

TrackedStream& Stream::live_queue(std::string_view operation) const {
    work_target().require_live(operation);
    return queue_;
}

CUstream Stream::lend() const {
    TrackedStream& queue = live_queue("gx_stream_lend");
    context_->push();
    try {
        return queue.lend();
    } catch (...) {
        attempt([this] { context_->pop(); });
        throw;
    }
}

void Stream::take_back(bool holds_plain_calls) const {
    queue_.require_lent();
    context_->pop();
    queue_.take_back(holds_plain_calls);
}

void Stream::refuse_if_default() const {
    if (!own_queue_) {
        fail(Status::state, "The default stream cannot record a graph, because plain calls from "
                            "any thread go to it. Create a stream for the recording.");
    }
}

void Stream::begin_recording() {
    refuse_if_default();
    auto graph = std::make_shared<Graph>(context_);
    const std::shared_ptr<Branch> branch = graph->add_branch();
    const std::scoped_lock lock(mutex_);
    if (open_branch()) {
        fail(Status::state, "The stream is recording already. End that recording first.");
    }
    recorder_.emplace();
    branch_ = branch;
    begun_ = std::move(graph);
    may_be_recording_ = true;
}

std::shared_ptr<Branch> Stream::join(Graph& graph) {
    refuse_if_default();
    graph.context().require_same_device(*context_, "The stream");
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Branch> branch = open_branch();
    if (!branch) {
        branch = graph.add_branch();
        branch_ = branch;
        may_be_recording_ = true;
    } else if (&branch->graph() != &graph) {
        fail(Status::state, "The stream cannot wait for an event of another recording. Record the "
                            "event within this one.");
    }
    return branch;
}

std::shared_ptr<Graph> Stream::end_recording() {
    std::shared_ptr<Graph> graph = take_recording();
    if (!graph) {
        fail(Status::state, work_target().recording
                                ? "The stream has only joined this recording. End it on the "
                                  "stream where it began."
                                : "The stream is not recording. Call gx_graph_begin first.");
    }
    graph->end_recording();
    return graph;
}

std::shared_ptr<Graph> Stream::take_recording() noexcept {
    const std::scoped_lock lock(mutex_);
    if (begun_) {
        recorder_.reset();
        branch_.reset();
    }
    return std::move(begun_);
}

WorkTarget work_target(Context& context, const Stream* stream) {
    if (stream == nullptr) {
        return context.work_target();
    }
    context.require_same_device(*stream->context(), "The stream");
    return stream->work_target();
}

} // namespace gx::core
