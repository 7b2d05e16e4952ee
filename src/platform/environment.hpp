#pragma once

#include "platform/path.hpp"

#include <optional>
#include <string>

namespace gx::platform {

/// An environment variable in UTF-8. An empty one counts as unset.
std::optional<std::string> variable(const char* name);

/// gx's folder among the user's caches, or an empty path if the user has no home.
Path user_cache_folder();

/// The folder that scripts/setup installs into, or an empty path if the user has no home.
Path user_data_folder();

/// How many cores this process can keep busy, by its affinity mask and its container's quota.
unsigned usable_cores();

} // namespace gx::platform
