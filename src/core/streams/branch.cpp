#include "core/streams/branch.hpp"

#include "core/device/address_check.hpp"
#include "core/streams/graph.hpp"

namespace gx::core {

void Branch::add_launch(std::shared_ptr<Kernel> kernel, const Geometry& geometry, void** parameters,
                        KeepAlive uses) {
    const std::scoped_lock lock(mutex_);
    graph_.add_launch(last_, std::move(kernel), geometry, parameters, std::move(uses));
}

void Branch::add_kernel(const CUDA_KERNEL_NODE_PARAMS& launch, KeepAlive uses) {
    const std::scoped_lock lock(mutex_);
    graph_.add_node(last_, std::move(uses), [&](auto... place) {
        return graph_.context().api().GraphAddKernelNode(place..., &launch);
    });
    graph_.count_at_each_replay(driver::Counter::launches, 1);
}

void Branch::add_counted_copy(const CUDA_MEMCPY3D& copy, driver::Counter counter, KeepAlive uses) {
    const Context& context = graph_.context();
    const std::scoped_lock lock(mutex_);
    graph_.add_node(last_, std::move(uses), [&](auto... place) {
        return context.api().GraphAddMemcpyNode(place..., &copy, context.driver().native());
    });
    graph_.count_at_each_replay(counter, copy.WidthInBytes * copy.Height * copy.Depth);
}

CUDA_MEMCPY3D Branch::linear_copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes) const {
    const Device& device = graph_.context().device();
    return {.srcMemoryType = memory_type_in_graph(device, from),
            .srcDevice = from,
            .srcPitch = bytes,
            .srcHeight = 1,
            .dstMemoryType = memory_type_in_graph(device, to),
            .dstDevice = to,
            .dstPitch = bytes,
            .dstHeight = 1,
            .WidthInBytes = bytes,
            .Height = 1,
            .Depth = 1};
}

void Branch::add_copy(const CUDA_MEMCPY3D& copy, KeepAlive uses) {
    add_counted_copy(copy, driver::counter_for(copy), std::move(uses));
}

void Branch::add_copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes, KeepAlive uses) {
    add_counted_copy(linear_copy(to, from, bytes), driver::Counter::copied_bytes, std::move(uses));
}

void Branch::add_upload(CUdeviceptr to, const void* from, std::uint64_t bytes, KeepAlive uses) {
    add_counted_copy(linear_copy(to, reinterpret_cast<CUdeviceptr>(from), bytes),
                     driver::Counter::uploaded_bytes, std::move(uses));
}

void Branch::add_download(void* to, CUdeviceptr from, std::uint64_t bytes, KeepAlive uses) {
    add_counted_copy(linear_copy(reinterpret_cast<CUdeviceptr>(to), from, bytes),
                     driver::Counter::downloaded_bytes, std::move(uses));
}

void Branch::add_fill(const CUDA_MEMSET_NODE_PARAMS& fill, KeepAlive uses) {
    const Context& context = graph_.context();
    const std::scoped_lock lock(mutex_);
    graph_.add_node(last_, std::move(uses), [&](auto... place) {
        return context.api().GraphAddMemsetNode(place..., &fill, context.driver().native());
    });
}

GraphNodes Branch::last_nodes() const {
    const std::scoped_lock lock(mutex_);
    return last_;
}

void Branch::follow(const GraphNodes& nodes) {
    const std::scoped_lock lock(mutex_);
    last_.reserve(last_.size() + nodes.size());
    for (CUgraphNode node : nodes) {
        // The driver refuses a dependency that is named twice.
        if (std::ranges::count(last_, node) == 0) {
            last_.push_back(node);
        }
    }
}

} // namespace gx::core
