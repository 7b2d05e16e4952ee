#pragma once

#include "driver/api.hpp"

namespace gx::driver {

/// NVIDIA's driver, loaded and initialised on first use. Throws Status::unavailable, saying what
/// was tried, where there is none, it is too old, or it has no device.
const Api& cuda_api();

} // namespace gx::driver
