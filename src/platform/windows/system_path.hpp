#pragma once

#include "platform/path.hpp"

namespace gx::platform {

/// The path as Windows' file functions take it, however long it is and however it was put together.
std::wstring system_path(const Path& path);

} // namespace gx::platform
