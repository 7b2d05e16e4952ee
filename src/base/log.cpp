#include "base/log.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"

#include <cstdio>
#include <mutex>
#include <unordered_set>

namespace gx {
namespace {

constexpr std::size_t most_printed_warnings = 1000;

struct Log {
    std::recursive_mutex mutex; // A callback may call gx, which may warn.
    LogCallback callback = nullptr;
    void* user_data = nullptr;
    std::unordered_set<std::string> printed;
};

} // namespace

void set_log_callback(LogCallback callback, void* user_data) {
    Log& log = immortal<Log>();
    const std::lock_guard lock(log.mutex);
    log.callback = callback;
    log.user_data = user_data;
}

void warn(std::string_view message) noexcept {
    attempt([&] {
        const std::string text = to_valid_utf8(message);
        Log& log = immortal<Log>();
        const std::lock_guard lock(log.mutex);
        if (log.callback != nullptr) {
            log.callback(log.user_data, text.c_str());
        } else if (log.printed.size() < most_printed_warnings && log.printed.insert(text).second) {
            std::fprintf(stderr, "gx: warning: %s\n", text.c_str());
        }
    });
}

} // namespace gx
