#include "cpu/machine/launch.hpp"

#include "base/arithmetic.hpp"
#include "cpu/machine/grid.hpp"
#include "cpu/machine/warp.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {

void check_extent(const char* what, const Extent& extent, const Extent& limit) {
    for (std::size_t axis = 0; axis < extent.size(); ++axis) {
        if (extent[axis] == 0 || extent[axis] > limit[axis]) {
            refuse(CUDA_ERROR_INVALID_VALUE, "The ", what, " ", to_text(extent),
                   " is not between (1, 1, 1) and ", to_text(limit), ".");
        }
    }
}

} // namespace

std::string to_text(const Extent& extent) {
    return concat('(', join(extent, ", "), ')');
}

u32 blocks_per_multiprocessor(const Function& kernel, u64 threads, u64 dynamic_shared_bytes) {
    if (threads == 0 || threads > kernel.max_threads ||
        dynamic_shared_bytes > limits::shared_bytes) {
        return 0;
    }
    const u64 shared = std::max<u64>(kernel.needs.shared_bytes + dynamic_shared_bytes, 1);
    return static_cast<u32>(std::min({u64{limits::blocks_per_multiprocessor},
                                      limits::threads_per_block / align_up(threads, warp_size),
                                      limits::shared_bytes / shared}));
}

u32 resident_blocks(const Launch& launch) {
    return limits::multiprocessors * blocks_per_multiprocessor(*launch.kernel,
                                                               volume_of(launch.block),
                                                               launch.dynamic_shared_bytes);
}

void check_clusters(const Extent& grid, const Extent& cluster) {
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        if (cluster[axis] == 0 || grid[axis] % cluster[axis] != 0) {
            refuse(CUDA_ERROR_INVALID_CLUSTER_SIZE, "The grid ", to_text(grid),
                   " is not made of whole clusters of ", to_text(cluster), ".");
        }
    }
}

void check_launch(const Launch& launch, u32 most_dynamic_shared_bytes) {
    const Function& kernel = *launch.kernel;
    if (!kernel.obstacle.empty()) {
        refuse(CUDA_ERROR_NOT_SUPPORTED, kernel.obstacle);
    }
    check_extent("grid", launch.grid, limits::grid);
    check_extent("block", launch.block, limits::block);
    if (kernel.cluster[0] != 0) {
        check_clusters(launch.grid, kernel.cluster);
    }
    if (volume_of(launch.block) > kernel.max_threads) {
        refuse(CUDA_ERROR_INVALID_VALUE, "The block ", to_text(launch.block), " has more than the ",
               kernel.max_threads, " threads that the kernel allows.");
    }
    if (kernel.required_threads && launch.block != *kernel.required_threads) {
        refuse(CUDA_ERROR_INVALID_VALUE, "The kernel needs a block of ",
               to_text(*kernel.required_threads), ".");
    }
    if (launch.dynamic_shared_bytes > most_dynamic_shared_bytes) {
        refuse(CUDA_ERROR_INVALID_VALUE, "The launch asks for ",
               ByteSize{launch.dynamic_shared_bytes}, " of dynamic shared memory, and may have ",
               ByteSize{most_dynamic_shared_bytes}, ".");
    }
    if (launch.is_cooperative && volume_of(launch.grid) > resident_blocks(launch)) {
        refuse(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "The grid has ", volume_of(launch.grid),
               " blocks, and a cooperative launch on the CPU device may have ",
               resident_blocks(launch), " of this size.");
    }
}

void run_launch(const Launch& launch, Context& context, const Supervision& supervision) {
    const u64 timeout = u64{supervision.checking.timeout_ms} * 1'000'000;
    const u64 deadline = timeout != 0 ? nanoseconds_now() + timeout : 0;
    const auto run = [&](const Launch& grid) {
        return Grid(grid, context, supervision, deadline).run();
    };
    // Depth first: a grid has not ended until all that it launched has.
    std::list<ChildWork> pending = run(launch);
    while (!pending.empty() && !context.has_faulted()) {
        const ChildWork work = std::move(pending.front());
        pending.pop_front();
        if (const auto* const child = std::get_if<Launch>(&work)) {
            pending.splice(pending.begin(), run(*child));
        } else {
            std::get<Work>(work)();
        }
    }
}

} // namespace gx::cpu
