#pragma once

#include "gx/gx.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace gx {

class Error : public std::runtime_error {
public:
    Error(gx_status status, const std::string& message, std::int32_t driver_code = 0)
        : std::runtime_error(message), status_(status), driver_code_(driver_code) {}

    /// A GX_ERROR_ code.
    gx_status status() const noexcept { return status_; }

    /// The CUresult behind it, or 0.
    std::int32_t driver_code() const noexcept { return driver_code_; }

private:
    gx_status status_;
    std::int32_t driver_code_;
};

/// Throws if a call of the C ABI failed.
inline void check(gx_status status) {
    if (status != GX_OK) [[unlikely]] {
        throw Error(status, gx_last_error(), gx_last_driver_error());
    }
}

/// The base of every class that owns a handle.
template <class Handle>
class Owner {
public:
    /// For the C ABI. Null once moved from.
    Handle handle() const noexcept { return handle_.get(); }

protected:
    Owner(Handle handle, gx_status (*release)(Handle)) noexcept : handle_(handle, release) {}

private:
    std::unique_ptr<std::remove_pointer_t<Handle>, gx_status (*)(Handle)> handle_;
};

namespace detail {

/// Calls a function whose last parameter is its output, and returns that.
template <class Result, class Function, class... Arguments>
Result ask(Function function, Arguments... arguments) {
    Result result{};
    if constexpr (requires { result.struct_size; }) {
        result.struct_size = sizeof result;
    }
    check(function(arguments..., &result));
    return result;
}

/// Buffers have no handle of their own, so they share their context's.
using SharedContext = std::shared_ptr<gx_context_t>;

} // namespace detail
} // namespace gx
