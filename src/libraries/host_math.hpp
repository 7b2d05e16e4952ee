#pragma once

#include "driver/checking.hpp"
#include "libraries/tables.hpp"

// For the CPU device, whose addresses are the host's. All is worked out in doubles.

namespace gx::libraries {

void run_on_host(const Product& product);
void run_on_host(const VectorWork& work);
void run_on_host(const Transform& transform);

/// The memory that each uses, for the device's checks.
std::vector<driver::HostUse> uses_of(const Product& product);
std::vector<driver::HostUse> uses_of(const VectorWork& work);
std::vector<driver::HostUse> uses_of(const Transform& transform);

} // namespace gx::libraries
