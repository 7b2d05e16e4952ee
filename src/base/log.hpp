#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gx {

using LogCallback = void (*)(void* user_data, const char* message);

/// Sends warnings to `callback`, one at a time. With none, each distinct warning goes once to
/// standard error. Once this returns, the earlier callback is not running on any other thread.
void set_log_callback(LogCallback callback, void* user_data);

/// Does as for a null callback, but only if `callback` is the one that is set.
void remove_log_callback(LogCallback callback);

/// Never waits for a callback on another thread, which may itself be waiting for this one.
void warn(std::string_view message) noexcept;

/// Keeps this thread's warnings from the callback until the scope ends. By then the thread holds
/// none of gx's locks, so the callback may call anything.
class HeldWarnings {
public:
    HeldWarnings() noexcept : innermost_(innermost), outer_(std::exchange(innermost_, this)) {}

    ~HeldWarnings() {
        innermost_ = outer_;
        if (!messages_.empty()) [[unlikely]] {
            deliver();
        }
    }

    HeldWarnings(const HeldWarnings&) = delete;
    HeldWarnings& operator=(const HeldWarnings&) = delete;

private:
    friend void warn(std::string_view message) noexcept;

    void deliver() noexcept;

    static constinit thread_local HeldWarnings* innermost;

    HeldWarnings*& innermost_; ///< A library finds a thread's variable by a call, so find it once.
    HeldWarnings* outer_;
    std::vector<std::string> messages_;
};

} // namespace gx
