#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/modules/geometry.hpp"

#include <deque>

namespace gx::core {

/// A run of launches and copies, built node by node as a stream records them. Stream capture would
/// tie a recording to one thread, and one refused call would spoil it.
class Graph {
public:
    explicit Graph(std::shared_ptr<Context> context);

    Context& context() const noexcept { return *context_; }

    void add_launch(std::shared_ptr<Kernel> kernel, const Geometry& geometry, void** parameters,
                    KeepAlive keep_alive);
    void add_copy(const CUDA_MEMCPY3D& copy, KeepAlive keep_alive);
    void add_fill(const CUDA_MEMSET_NODE_PARAMS& fill, KeepAlive keep_alive);

    /// Either address may be of pinned host memory.
    void add_copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes, KeepAlive keep_alive);

    void end_recording();
    void replay(const WorkTarget& target);

    std::uint32_t launch_count() const;
    void update(std::uint32_t launch, std::span<void*> parameters);
    void update(std::uint32_t launch, Values values);

private:
    struct RecordedLaunch {
        std::shared_ptr<Kernel> kernel;
        Geometry geometry;
        KeepAlive keep_alive;
        CUgraphNode node = nullptr; ///< Null if it covers no threads.
    };

    /// Calls `add(node, dependencies, count)` to put a node after the last. Needs the lock.
    template <class Add>
    CUgraphNode append(Add add);

    RecordedLaunch& recorded_launch(std::uint32_t index);
    void set_parameters(RecordedLaunch& launch, void** parameters, KeepAlive& keep_alive);

    std::shared_ptr<Context> context_;
    mutable std::mutex mutex_;
    std::deque<RecordedLaunch> launches_;
    std::deque<KeepAlive> copies_;
    driver::Owned<CUgraph, &driver::Api::GraphDestroy> native_;
    driver::Owned<CUgraphExec, &driver::Api::GraphExecDestroy> executable_;
    CUgraphNode last_node_ = nullptr;
};

} // namespace gx::core
