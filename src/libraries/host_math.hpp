#pragma once

#include "libraries/tables.hpp"

// For the CPU device, whose addresses are the host's. All is worked out in doubles.

namespace gx::libraries {

void run_on_host(const Product& product);
void run_on_host(const VectorWork& work);
void run_on_host(const Transform& transform);

} // namespace gx::libraries
