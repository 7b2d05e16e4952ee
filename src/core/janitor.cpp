#include "core/janitor.hpp"

#include "base/immortal.hpp"

namespace gx::core {

platform::TaskThread& janitor() {
    struct Janitor : platform::TaskThread {};
    return immortal<Janitor>();
}

} // namespace gx::core
