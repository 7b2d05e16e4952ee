#pragma once

#include <cstdint>
#include <optional>
#include <string>

// What the core and the CPU device tell each other about its checks of kernels.

namespace gx::driver {

/// The values of GX_CPU_CHECK_*.
enum class Check : std::uint8_t {
    races = 1,
    warp_synchronous = 2,
    unset = 4,
    streams = 8,
    overruns = 16,
    barriers = 32,
};

constexpr std::uint32_t all_checks = 63;

/// What a device does for the work that is queued from now on.
struct alignas(8) Checking {
    std::uint32_t checks = 0;
    std::uint32_t timeout_ms = 0; ///< 0 for none.

    bool has(Check check) const { return (checks & static_cast<std::uint32_t>(check)) != 0; }
};

/// What one pointer among a kernel's arguments leads to.
struct ArgumentArray {
    std::string name; ///< "argument 2 'mesh.points'"
    std::uint64_t address = 0;
    std::optional<std::uint64_t> bytes; ///< A bare address has none.

    /// Where the pointer lies in the parameters, unless it lies in memory.
    std::optional<std::uint64_t> parameter_offset;

    /// Whether its elements are numbers, and so cannot be padding.
    bool holds_numbers = false;
};

/// Rows of device memory that a function on the host uses.
struct HostUse {
    std::uint64_t address = 0;
    std::uint64_t row_bytes = 0;
    bool is_written = false;
    std::uint64_t rows = 1;
    std::uint64_t pitch = 0;
};

} // namespace gx::driver
