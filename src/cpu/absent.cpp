#include "base/error.hpp"
#include "cpu/api.hpp"

// All there is of this layer when GX_CPU_DEVICE is off.

namespace gx::cpu {

const driver::Api& api() {
    fail(Status::unavailable,
         "This build of gx has no CPU device: it was made with -DGX_CPU_DEVICE=OFF.");
}

} // namespace gx::cpu
