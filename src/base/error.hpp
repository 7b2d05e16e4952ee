#pragma once

#include "base/text.hpp"

#include <cstdint>
#include <stdexcept>
#include <string>

namespace gx {

/// The GX_ERROR_* codes, which gx.h explains.
enum class Status : std::int32_t {
    argument = 1,
    handle = 2,
    unavailable = 3,
    out_of_memory = 4,
    compile = 5,
    not_found = 6,
    mismatch = 7,
    fault = 8,
    unsupported = 9,
    io = 10,
    state = 11,
    driver = 12,
    internal = 13,
};

/// The GX_CAUSE_* values, which tell some kinds of bad argument apart.
enum class Cause : std::uint32_t { other = 0, sizes_differ = 1, out_of_range = 2, overflow = 3 };

/// How every layer reports a failure. The message says what was asked, why it failed and what to
/// do about it.
class Failure : public std::runtime_error {
public:
    Failure(Status status, const std::string& message, std::int32_t driver_code = 0)
        : std::runtime_error(message), status_(status), driver_code_(driver_code) {}

    Failure(Cause cause, const std::string& message)
        : std::runtime_error(message), status_(Status::argument), driver_code_(0), cause_(cause) {}

    Status status() const noexcept { return status_; }
    std::int32_t driver_code() const noexcept { return driver_code_; }
    Cause cause() const noexcept { return cause_; }

private:
    Status status_;
    std::int32_t driver_code_;
    Cause cause_ = Cause::other;
};

/// Throws a Failure whose message is the concatenated parts.
template <class... Parts>
[[noreturn]] void fail(Status status, const Parts&... parts) {
    throw Failure(status, concat(parts...));
}

template <class... Parts>
[[noreturn]] void fail(Cause cause, const Parts&... parts) {
    throw Failure(cause, concat(parts...));
}

/// Runs clean-up that has no one to report to. Returns whether it succeeded.
template <class Action>
bool attempt(Action&& action) noexcept {
    try {
        action();
        return true;
    } catch (...) {
        return false;
    }
}

/// For clean-up that would leak, or end what is still in use, if it gave up at once.
template <class Action>
bool attempt_twice(Action&& action) noexcept {
    return attempt(action) || attempt(action);
}

} // namespace gx
