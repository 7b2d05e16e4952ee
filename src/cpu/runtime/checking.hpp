#pragma once

#include "driver/checking.hpp"

namespace gx::cpu {

using driver::ArgumentArray;
using driver::Check;
using driver::Checking;

/// Reads GX_CPU_CHECKS and GX_CPU_TIMEOUT_MS. Throws at a value that means nothing.
Checking checking_from_environment();

} // namespace gx::cpu
