#include "core/device/release_thread.hpp"

#include "base/immortal.hpp"

namespace gx::core {

platform::TaskThread& release_thread() {
    struct ReleaseThread : platform::TaskThread {};
    return immortal<ReleaseThread>();
}

} // namespace gx::core
