#include "core/modules/geometry.hpp"

#include "base/arithmetic.hpp"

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

/// Shapes a block of up to `budget` threads, with whole warps along x where there are enough.
Counts block_to_cover(const Counts& threads, std::uint64_t budget, const gx_device_info& device) {
    const std::uint64_t warp = device.warp_size;
    if (threads[1] == 1 && threads[2] == 1) {
        return {threads[0] >= budget ? budget : std::min(budget, align_up(threads[0], warp)), 1, 1};
    }
    const std::uint64_t x = std::min({threads[0], warp, budget});
    const std::uint64_t y = std::min(threads[1], budget / x);
    return {x, y, std::min<std::uint64_t>({threads[2], budget / (x * y), device.max_block[2]})};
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
}

} // namespace gx::core
