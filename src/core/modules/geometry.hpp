#pragma once

#include "core/modules/kernel.hpp"

namespace gx::core {

/// A launch's shape, with its defaults filled in and its limits checked.
struct Geometry {
    Geometry(Kernel& kernel, const gx_launch_config& config);

    /// Whether it covers no threads, and so launches nothing.
    bool is_empty() const noexcept { return grid[0] == 0; }

    /// Queues it. The kernel's context must be current.
    CUresult launch(const Kernel& kernel, CUstream stream, void** parameters) const;

    /// Whether it has clusters that the driver does not know of from the kernel's code.
    bool states_cluster() const noexcept { return cluster[0] != 0; }
    CUlaunchAttribute cluster_attribute() const noexcept;

    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::array<std::uint32_t, 3> cluster{};
    std::uint32_t shared_bytes;
    bool is_cooperative;
    bool is_checked;
};

} // namespace gx::core
