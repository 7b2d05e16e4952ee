#pragma once

#include <string_view>

namespace gx {

using LogCallback = void (*)(void* user_data, const char* message);

/// Sends warnings to `callback`. With none, each distinct warning goes once to standard error.
/// Once this returns, the earlier callback is not running on any other thread.
void set_log_callback(LogCallback callback, void* user_data);

void warn(std::string_view message) noexcept;

} // namespace gx
