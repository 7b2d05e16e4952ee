#pragma once

#include "gx/cpp/handle.hpp"

#include <vector>

namespace gx {

/// The GPUs, and then the CPU devices.
inline std::vector<gx_device_info> devices() {
    std::vector<gx_device_info> found(detail::ask<std::uint32_t>(gx_device_count));
    for (std::uint32_t index = 0; index < found.size(); ++index) {
        found[index] = detail::ask<gx_device_info>(gx_device_get_info, index);
    }
    return found;
}

/// Where the driver, NVRTC and the cache are. Valid until this thread asks again.
inline gx_installation installation() {
    return detail::ask<gx_installation>(gx_get_installation);
}

/// Memory in use, bytes copied, launches and cache hits: of all devices, or of the one with an id.
inline gx_counters counters(const char* device = nullptr) {
    return detail::ask<gx_counters>(gx_get_counters, device);
}

/// Sets the most threads that a large copy uses. 0 restores the default.
inline void set_copy_threads(std::uint32_t count) {
    check(gx_set_copy_threads(count));
}

/// Names a scope for NVTX profilers.
class ProfilerRange {
public:
    explicit ProfilerRange(const std::string& name) { check(gx_range_push(name.c_str())); }
    ~ProfilerRange() { gx_range_pop(); }

    ProfilerRange(const ProfilerRange&) = delete;
    ProfilerRange& operator=(const ProfilerRange&) = delete;
};

} // namespace gx
