#include "core/modules/geometry.hpp"

#include "base/arithmetic.hpp"

#include <bit>

namespace gx::core {
namespace {

using Counts = std::array<std::uint64_t, 3>;

template <class Count>
Counts with_defaults(const Count (&given)[3]) {
    return {given[0], std::max<Count>(given[1], 1), std::max<Count>(given[2], 1)};
}

template <class... Parts>
[[noreturn]] void refuse_geometry(const Kernel& kernel, const Parts&... problem) {
    fail(Status::argument, reflect::to_string(kernel.signature()), ": ", problem...);
}

/// Shapes a block of up to `budget` threads, with whole warps along x where there are enough. Each
/// side is a power of two, as `budget` is, since a tree sum over the block assumes that.
Counts block_to_cover(const Counts& threads, std::uint64_t budget, const gx_device_info& device) {
    const auto side = [](std::uint64_t wanted, std::uint64_t most) {
        return std::bit_ceil(std::min(wanted, most));
    };
    const std::uint64_t warp = device.warp_size;
    if (threads[1] == 1 && threads[2] == 1) {
        return {side(std::max(threads[0], warp), budget), 1, 1};
    }
    const std::uint64_t x = side(threads[0], std::min(warp, budget));
    const std::uint64_t y = side(threads[1], budget / x);
    return {x, y, side(threads[2], std::min<std::uint64_t>(budget / (x * y), device.max_block[2]))};
}

/// Makes a covering grid whole clusters, and checks that any other is. Returns the cluster's size.
Counts fit_clusters(Kernel& kernel, const gx_launch_config& config, Counts& blocks) {
    constexpr std::uint64_t most_blocks = 16;
    const Counts own = {kernel.cluster()[0], kernel.cluster()[1], kernel.cluster()[2]};
    const Counts cluster = config.cluster[0] != 0 ? with_defaults(config.cluster) : own;
    if (own[0] != 0 && cluster != own) {
        refuse_geometry(kernel, "the launch asks for clusters of ", join(cluster, " x "),
                        " blocks, but the kernel's __cluster_dims__ are ", join(own, " x "), ".");
    }
    if (std::ranges::max(cluster) > most_blocks ||
        cluster[0] * cluster[1] * cluster[2] > most_blocks) {
        refuse_geometry(kernel, "a cluster of ", join(cluster, " x "),
                        " blocks is past the limit of ", most_blocks, ". Some GPUs allow only 8.");
    }
    kernel.allow_clusters(cluster[0] * cluster[1] * cluster[2]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if ((config.flags & GX_LAUNCH_COVER) != 0) {
            blocks[axis] = align_up(blocks[axis], cluster[axis]);
        } else if (blocks[axis] % cluster[axis] != 0) {
            refuse_geometry(kernel, "a grid of ", join(blocks, " x "),
                            " blocks is not made of whole clusters of ", join(cluster, " x "),
                            ". Round it up, or use a covering grid.");
        }
    }
    return cluster;
}

void check_counts(const Kernel& kernel, std::string_view what, const Counts& counts,
                  const std::uint32_t (&limits)[3]) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (counts[axis] > limits[axis]) {
            refuse_geometry(kernel, "the ", what, "'s ", "xyz"[axis], " is ", counts[axis],
                            ", past the limit of ", limits[axis], " on ",
                            kernel.context().driver().id(), ". Give each thread more of the work.");
        }
    }
}

std::array<std::uint32_t, 3> narrowed_counts(const Counts& counts) {
    return {static_cast<std::uint32_t>(counts[0]), static_cast<std::uint32_t>(counts[1]),
            static_cast<std::uint32_t>(counts[2])};
}

} // namespace

Geometry::Geometry(Kernel& kernel, const gx_launch_config& config)
    : shared_bytes(config.shared_bytes),
      is_cooperative((config.flags & GX_LAUNCH_COOPERATIVE) != 0),
      is_checked(kernel.context().is_checked() && (config.flags & GX_LAUNCH_UNCHECKED) == 0) {
    if ((config.flags & ~(GX_LAUNCH_COVER | GX_LAUNCH_COOPERATIVE | GX_LAUNCH_UNCHECKED)) != 0) {
        refuse_geometry(kernel, "the launch's flags, ", Hex{config.flags}, ", are not all known.");
    }
    kernel.allow_shared(shared_bytes);

    const gx_device_info& device = kernel.context().device().info();
    Counts blocks = with_defaults(config.grid);
    Counts threads = with_defaults(config.block);
    if ((config.flags & GX_LAUNCH_COVER) != 0) {
        const Counts covered = with_defaults(config.threads);
        if (covered[0] == 0) {
            return;
        }
        if (threads[0] == 0) {
            threads = block_to_cover(covered, kernel.default_block(shared_bytes), device);
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            blocks[axis] = divide_up(covered[axis], threads[axis]);
        }
    }

    if (kernel.cluster()[0] != 0) [[unlikely]] {
        fit_clusters(kernel, config, blocks);
    } else if (config.cluster[0] != 0) [[unlikely]] {
        cluster = narrowed_counts(fit_clusters(kernel, config, blocks));
    }

    if (blocks[0] == 0 || threads[0] == 0) {
        refuse_geometry(kernel, "the ", blocks[0] == 0 ? "grid" : "block",
                        "'s x is 0, below the limit of 1. Round the number of blocks up, and skip "
                        "a launch that has no work.");
    }
    check_counts(kernel, "grid", blocks, device.max_grid);
    check_counts(kernel, "block", threads, device.max_block);
    const std::uint64_t block_size = threads[0] * threads[1] * threads[2];
    if (block_size > kernel.info().max_threads_per_block) {
        refuse_geometry(kernel, "a block of ", block_size, " threads is past the limit of ",
                        kernel.info().max_threads_per_block,
                        " threads per block for this kernel. Use more blocks of fewer threads.");
    }
    grid = narrowed_counts(blocks);
    block = narrowed_counts(threads);
    kernel.check_printing(grid, block_size);
}

CUlaunchAttribute Geometry::cluster_attribute() const noexcept {
    CUlaunchAttribute attribute{};
    attribute.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attribute.value.clusterDim = {cluster[0], cluster[1], cluster[2]};
    return attribute;
}

CUresult Geometry::launch(const Kernel& kernel, CUstream stream, void** parameters) const {
    const driver::Api& api = kernel.context().api();
    CUlaunchConfig config{grid[0],  grid[1],  grid[2],      block[0],
                          block[1], block[2], shared_bytes, stream};
    if (states_cluster()) [[unlikely]] {
        std::array<CUlaunchAttribute, 2> attributes{cluster_attribute()};
        attributes[1].id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
        attributes[1].value.cooperative = 1;
        config.attrs = attributes.data();
        config.numAttrs = is_cooperative ? 2 : 1;
        return api.LaunchKernelEx(&config, kernel.native(), parameters, nullptr);
    }
    if (is_cooperative) {
        return api.LaunchCooperativeKernel(kernel.native(), grid[0], grid[1], grid[2], block[0],
                                           block[1], block[2], shared_bytes, stream, parameters);
    }
    // This takes some tens of nanoseconds less than cuLaunchKernel.
    return api.LaunchKernelEx(&config, kernel.native(), parameters, nullptr);
}

} // namespace gx::core
