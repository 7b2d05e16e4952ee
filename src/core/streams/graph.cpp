#include "core/streams/graph.hpp"

#include "core/arguments/arguments.hpp"

#include <unordered_set>

namespace gx::core {
namespace {

CUDA_KERNEL_NODE_PARAMS kernel_node(const Kernel& kernel, const Geometry& geometry,
                                    void** parameters) {
    return {.func = kernel.native(),
            .gridDimX = geometry.grid[0],
            .gridDimY = geometry.grid[1],
            .gridDimZ = geometry.grid[2],
            .blockDimX = geometry.block[0],
            .blockDimY = geometry.block[1],
            .blockDimZ = geometry.block[2],
            .sharedMemBytes = geometry.shared_bytes,
            .kernelParams = parameters};
}

/// Takes back the last item of a list if what follows its addition throws.
template <class List, class Action>
void keep_last_if(List& list, Action action) {
    try {
        action();
    } catch (...) {
        list.pop_back();
        throw;
    }
}

} // namespace

Graph::Graph(std::shared_ptr<Context> context) : context_(std::move(context)) {
    const driver::Current current(context_->driver());
    CUgraph graph = nullptr;
    context_->driver().check(context_->api().GraphCreate(&graph, 0), "create a graph");
    native_ = {context_->driver(), graph};
}

std::shared_ptr<Branch> Graph::add_branch() {
    const std::scoped_lock lock(mutex_);
    return {shared_from_this(), &branches_.emplace_back(*this)};
}

CUgraphNode Graph::append(GraphNodes& last, AddNode add) {
    if (!is_recording_) {
        fail(Status::state, "The recording ended on another thread during this call.");
    }
    last.reserve(1);
    const driver::Current current(context_->driver());
    CUgraphNode node = nullptr;
    context_->driver().check(
        add(&node, native_.get(), last.empty() ? nullptr : last.data(), last.size()),
        "record into a graph");
    last = {node};
    return node;
}

void Graph::add_node(GraphNodes& last, KeepAlive uses, AddNode add) {
    const std::scoped_lock lock(mutex_);
    other_uses_.push_back(std::move(uses));
    keep_last_if(other_uses_, [&] { append(last, add); });
}

void Graph::add_launch(GraphNodes& last, std::shared_ptr<Kernel> kernel, const Geometry& geometry,
                       void** parameters, KeepAlive uses) {
    const CUDA_KERNEL_NODE_PARAMS launch = kernel_node(*kernel, geometry, parameters);
    const auto add = [&](auto... place) {
        return context_->api().GraphAddKernelNode(place..., &launch);
    };
    const std::scoped_lock lock(mutex_);
    launches_.push_back({std::move(kernel), geometry, std::move(uses)});
    if (!geometry.is_empty()) {
        keep_last_if(launches_, [&] { launches_.back().node = append(last, add); });
        ++replay_counts_[driver::Counter::launches];
    }
    if (!geometry.is_empty() && geometry.states_cluster()) {
        const driver::Current current(context_->driver());
        const CUlaunchAttribute cluster = geometry.cluster_attribute();
        context_->driver().check(context_->api().GraphKernelNodeSetAttribute(
                                     launches_.back().node, cluster.id, &cluster.value),
                                 "record a launch's clusters");
    }
}

void Graph::count_at_each_replay(driver::Counter which, std::uint64_t amount) {
    const std::scoped_lock lock(mutex_);
    replay_counts_[which] += amount;
}

/// The driver crashes on a recorded copy whose host memory has been unregistered.
bool Graph::can_ever_replay() const {
    return std::ranges::all_of(other_uses_, &KeepAlive::are_usable);
}

void Graph::end_recording() {
    const std::scoped_lock lock(mutex_);
    is_recording_ = false;
    if (!can_ever_replay()) {
        return;
    }
    const driver::Current current(context_->driver());
    CUgraphExec executable = nullptr;
    context_->driver().check(
        context_->api().GraphInstantiateWithFlags(&executable, native_.get(), 0), "finish a graph");
    executable_ = {context_->driver(), executable};
}

const KeepAlive& Graph::all_uses() {
    if (all_uses_) {
        return *all_uses_;
    }
    KeepAlive all;
    std::unordered_set<const Resource*> seen;
    const auto merge = [&](const KeepAlive& uses) {
        uses.for_each([&](const auto& resource) {
            if (seen.insert(resource.get()).second) {
                all.add(resource);
            }
        });
        if (uses.has_unseen()) {
            all.add_unseen();
        }
    };
    std::ranges::for_each(launches_, merge, &RecordedLaunch::uses);
    std::ranges::for_each(other_uses_, merge);
    return all_uses_.emplace(std::move(all));
}

void Graph::replay(const WorkTarget& target) {
    target.require_live("gx_graph_launch");
    const std::scoped_lock lock(mutex_);
    const KeepAlive& uses = all_uses();
    if (const Resource* const lost = uses.find_unusable()) {
        fail(Status::state, "The graph uses ", lost->loss());
    }
    const Submission submission(target.queue, uses);
    context_->driver().check(context_->api().GraphLaunch(executable_.get(), submission.stream()),
                             "replay a graph");
    context_->driver().counters().add(replay_counts_);
}

std::uint32_t Graph::launch_count() const {
    const std::scoped_lock lock(mutex_);
    return static_cast<std::uint32_t>(launches_.size());
}

Graph::RecordedLaunch& Graph::recorded_launch(std::uint32_t index) {
    const std::scoped_lock lock(mutex_);
    if (index >= launches_.size()) {
        fail(Status::argument, "The graph has ", launches_.size(), " launches, counted from 0, so ",
             index, " is not one of them.");
    }
    return launches_[index];
}

void Graph::update(std::uint32_t launch, std::span<void*> parameters) {
    RecordedLaunch& recorded = recorded_launch(launch);
    ArgumentChecker checker(context_->device(), address_policy(recorded.geometry.is_checked, true));
    admit_parameters(*recorded.kernel, parameters, checker);
    set_parameters(recorded, parameters.data(), checker);
}

void Graph::update(std::uint32_t launch, Values values) {
    RecordedLaunch& recorded = recorded_launch(launch);
    ArgumentChecker checker(context_->device(), address_policy(recorded.geometry.is_checked, true),
                            values.resolve);
    PackedArguments arguments(*recorded.kernel, values.items, checker, false);
    set_parameters(recorded, arguments.parameters(), checker);
}

/// Leaves the old uses with `checker`, so that they go once the lock is released.
void Graph::set_parameters(RecordedLaunch& launch, void** parameters, ArgumentChecker& checker) {
    const DescribedArguments described(*launch.kernel, parameters, checker);
    KeepAlive& uses = checker.uses_of(launch.kernel->reach(), parameters);
    const std::scoped_lock lock(mutex_);
    if (launch.node != nullptr && can_ever_replay()) {
        const driver::Current current(context_->driver());
        const auto changed = kernel_node(*launch.kernel, launch.geometry, parameters);
        context_->driver().check(
            context_->api().GraphExecKernelNodeSetParams(executable_.get(), launch.node, &changed),
            "change a graph's arguments");
    }
    std::swap(launch.uses, uses);
    all_uses_.reset();
}

} // namespace gx::core
