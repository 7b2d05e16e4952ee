#pragma once

#include "platform/path.hpp"

#include <string_view>

namespace gx::platform {

/// Makes the loaded library `file` call `replacement` wherever it would call the function `name`.
/// The rest of the process is not affected.
void redirect_import(const Path& file, std::string_view name, void* replacement) noexcept;

} // namespace gx::platform
