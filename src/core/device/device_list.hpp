#pragma once

#include "driver/api.hpp"
#include "gx/gx.h"

#include <vector>

namespace gx::core {

/// A device that has not been opened.
struct DeviceChoice {
    const driver::Api* api;
    int ordinal;

    /// Stands for a device that is not listed, and is made for whoever opens it.
    static constexpr int new_ordinal = -1;
};

/// The GPUs, if there is a driver, and then the CPU devices.
std::vector<DeviceChoice> list_devices();

/// Reads a name as gx_context_create takes it.
DeviceChoice choose_device(const char* name);

/// The result lives as long as the process.
const gx_device_info& describe_device(DeviceChoice device);

} // namespace gx::core
