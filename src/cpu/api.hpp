#pragma once

#include "driver/api.hpp"

namespace gx::cpu {

/// The Driver API of the CPU device, which executes PTX.
const driver::Api& api();

} // namespace gx::cpu
