#pragma once

#include <cuda.h>

#include <atomic>
#include <chrono>
#include <set>
#include <string>

namespace gx::test {

/// Steers and watches a library that passes for NVIDIA's driver, and runs on the CPU device's code.
struct StandIn {
    // Set these before gx loads the driver.
    int version = 13000;
    int device_count = 2;
    int major_architecture = 7;
    CUresult start_result = CUDA_SUCCESS;
    std::set<std::string> missing_functions;

    // These count only if GX_STAND_IN_WDDM is set as the library is opened. The CPU device is slow,
    // so its watchdog is more patient than Windows' 2 seconds.
    std::size_t card_bytes = std::size_t{6} << 30;
    std::chrono::seconds watchdog{120};

    /// Some of the work that is queued first waits for up to this long.
    std::atomic<std::uint32_t> most_delay_microseconds = 0;

    /// Makes queries lie, so that gx reuses memory too early.
    std::atomic<bool> says_all_is_done = false;

    /// The call that brings this to zero returns `failure`. It stays negative while none is to.
    std::atomic<std::int64_t> calls_until_failure = -1;
    CUresult failure = CUDA_ERROR_UNKNOWN;
    bool fails_only_makers = false;
    std::atomic<const char*> failed_function = "";

    /// Successful calls that make, retain or push something, less those that undo one.
    std::atomic<std::int64_t> live_objects = 0;
    std::atomic<std::int64_t> pinned_allocations = 0; ///< Those that are live.
    std::atomic<std::int64_t> pool_allocations = 0;
    std::atomic<std::size_t> last_pool_request = 0;

    bool (*is_running_on_this_thread)() = nullptr;
};

} // namespace gx::test
