#pragma once

#include "core/modules/geometry.hpp"

namespace gx::core {

class Graph;

using GraphNodes = std::vector<CUgraphNode>;

/// One stream's part of a recording: each thing that is added comes after the last.
class Branch {
public:
    explicit Branch(Graph& graph) noexcept : graph_(graph) {}

    Graph& graph() const noexcept { return graph_; }

    void add_launch(std::shared_ptr<Kernel> kernel, const Geometry& geometry, void** parameters,
                    KeepAlive uses);

    /// For a kernel of gx's own, which is not among the launches that the user counts.
    void add_kernel(const CUDA_KERNEL_NODE_PARAMS& launch, KeepAlive uses);

    void add_copy(const CUDA_MEMCPY3D& copy, KeepAlive uses);
    void add_fill(const CUDA_MEMSET_NODE_PARAMS& fill, KeepAlive uses);

    void add_copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes, KeepAlive uses);

    /// The host memory must be pinned.
    void add_upload(CUdeviceptr to, const void* from, std::uint64_t bytes, KeepAlive uses);
    void add_download(void* to, CUdeviceptr from, std::uint64_t bytes, KeepAlive uses);

    /// What an event that is recorded here stands for, and how another branch waits for that.
    GraphNodes last_nodes() const;
    void follow(const GraphNodes& nodes);

private:
    CUDA_MEMCPY3D linear_copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes) const;
    void add_counted_copy(const CUDA_MEMCPY3D& copy, driver::Counter counter, KeepAlive uses);

    Graph& graph_;
    mutable std::mutex mutex_;
    GraphNodes last_;
};

} // namespace gx::core
