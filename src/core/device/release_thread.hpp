#pragma once

#include "platform/task_thread.hpp"

namespace gx::core {

/// The thread that does the releases that finalizers queue.
platform::TaskThread& release_thread();

} // namespace gx::core
