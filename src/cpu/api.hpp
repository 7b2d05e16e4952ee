#pragma once

#include "driver/api.hpp"

namespace gx::cpu {

/// The Driver API of the CPU device, which executes PTX. Throws if gx was built without it.
const driver::Api& api();

} // namespace gx::cpu
