#pragma once

#include "platform/path.hpp"

#include <optional>

namespace gx::platform {

/// How many cores' worth of time this process's control groups allow it, rounded up, if they set a
/// limit. `root` is where /proc and /sys are.
std::optional<unsigned> cpu_quota(const Path& root = "/");

} // namespace gx::platform
