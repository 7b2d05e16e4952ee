#pragma once

#include <optional>

namespace gx::cpu {

/// The value of a CUdevice_attribute, which is 0 for a feature that the CPU device lacks.
std::optional<int> device_attribute(int attribute);

} // namespace gx::cpu
