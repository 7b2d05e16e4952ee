#include "core/streams/graph.hpp"

#include "core/arguments/arguments.hpp"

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

template <class Add>
CUgraphNode Graph::append(Add add) {
    if (executable_) {
        fail(Status::state, "The recording ended on another thread during this call.");
    }
    const driver::Current current(context_->driver());
    CUgraphNode node = nullptr;
    const bool is_first = last_node_ == nullptr;
    context_->driver().check(add(&node, is_first ? nullptr : &last_node_, is_first ? 0 : 1),
                             "record into a graph");
    last_node_ = node;
    return node;
}

void Graph::add_launch(std::shared_ptr<Kernel> kernel, const Geometry& geometry, void** parameters,
                       KeepAlive keep_alive) {
    const CUDA_KERNEL_NODE_PARAMS launch = kernel_node(*kernel, geometry, parameters);
    const std::scoped_lock lock(mutex_);
    launches_.push_back({std::move(kernel), geometry, std::move(keep_alive)});
    if (geometry.is_empty()) {
        return;
    }
    keep_last_if(launches_, [&] {
        launches_.back().node = append([&](CUgraphNode* node, auto* after, std::size_t count) {
            return context_->api().GraphAddKernelNode(node, native_.get(), after, count, &launch);
        });
    });
    if (geometry.states_cluster()) {
        const driver::Current current(context_->driver());
        const CUlaunchAttribute cluster = geometry.cluster_attribute();
        context_->driver().check(context_->api().GraphKernelNodeSetAttribute(
                                     launches_.back().node, cluster.id, &cluster.value),
                                 "record a launch's clusters");
    }
}

void Graph::add_copy(const CUDA_MEMCPY3D& copy, KeepAlive keep_alive) {
    const std::scoped_lock lock(mutex_);
    copies_.push_back(std::move(keep_alive));
    keep_last_if(copies_, [&] {
        append([&](CUgraphNode* node, auto* after, std::size_t count) {
            return context_->api().GraphAddMemcpyNode(node, native_.get(), after, count, &copy,
                                                      context_->driver().native());
        });
    });
}

void Graph::add_copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes, KeepAlive keep_alive) {
    add_copy({.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
              .srcDevice = from,
              .srcPitch = bytes,
              .srcHeight = 1,
              .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
              .dstDevice = to,
              .dstPitch = bytes,
              .dstHeight = 1,
              .WidthInBytes = bytes,
              .Height = 1,
              .Depth = 1},
             std::move(keep_alive));
}

void Graph::add_fill(const CUDA_MEMSET_NODE_PARAMS& fill, KeepAlive keep_alive) {
    const std::scoped_lock lock(mutex_);
    copies_.push_back(std::move(keep_alive));
    keep_last_if(copies_, [&] {
        append([&](CUgraphNode* node, auto* after, std::size_t count) {
            return context_->api().GraphAddMemsetNode(node, native_.get(), after, count, &fill,
                                                      context_->driver().native());
        });
    });
}

void Graph::end_recording() {
    const std::scoped_lock lock(mutex_);
    const driver::Current current(context_->driver());
    CUgraphExec executable = nullptr;
    context_->driver().check(
        context_->api().GraphInstantiateWithFlags(&executable, native_.get(), 0), "finish a graph");
    executable_ = {context_->driver(), executable};
}

void Graph::replay(const WorkTarget& target) {
    target.require_live("gx_graph_launch");
    const std::scoped_lock lock(mutex_);
    if (!std::ranges::all_of(launches_, &KeepAlive::are_usable, &RecordedLaunch::keep_alive) ||
        !std::ranges::all_of(copies_, &KeepAlive::are_usable)) {
        fail(Status::state, "The graph uses host memory that has been unregistered, or an OpenGL "
                            "resource that has been unmapped. Record it again.");
    }
    const Submission submission(target.queue);
    context_->driver().check(context_->api().GraphLaunch(executable_.get(), submission.stream()),
                             "replay a graph");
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
    set_parameters(recorded, parameters.data(), checker.keep_alive());
}

void Graph::update(std::uint32_t launch, Values values) {
    RecordedLaunch& recorded = recorded_launch(launch);
    ArgumentChecker checker(context_->device(), address_policy(recorded.geometry.is_checked, true),
                            values.resolve);
    PackedArguments arguments(*recorded.kernel, values.items, checker, false);
    set_parameters(recorded, arguments.parameters(), checker.keep_alive());
}

/// Leaves the old holds in `keep_alive`, so that they go once the lock is released.
void Graph::set_parameters(RecordedLaunch& launch, void** parameters, KeepAlive& keep_alive) {
    const std::scoped_lock lock(mutex_);
    if (launch.node != nullptr) {
        const driver::Current current(context_->driver());
        const auto changed = kernel_node(*launch.kernel, launch.geometry, parameters);
        context_->driver().check(
            context_->api().GraphExecKernelNodeSetParams(executable_.get(), launch.node, &changed),
            "change a graph's arguments");
    }
    std::swap(launch.keep_alive, keep_alive);
}

} // namespace gx::core
