#pragma once

#include "base/error.hpp"
#include "base/log.hpp"
#include "gx/gx.h"
#include "platform/floating_point.hpp"
#include "platform/host_process.hpp"

#include <source_location>

namespace gx::capi {

/// A failure in how a C function was called. Its message gets the function's name in front.
class Misuse : public Failure {
public:
    using Failure::Failure;
};

template <class... Parts>
[[noreturn]] void misuse(const Parts&... parts) {
    throw Misuse(Status::argument, concat(parts...));
}

/// Makes the exception in flight this thread's last error, and returns its status.
gx_status report_exception(const std::source_location& function) noexcept;

const char* last_error() noexcept;
std::int32_t last_driver_error() noexcept;
Cause last_error_cause() noexcept;

/// The one way from C into the core: no exception comes out, and no host's traps go in.
template <class Body>
gx_status guarded(Body body,
                  std::source_location function = std::source_location::current()) noexcept {
    platform::clear_upper_vector_halves();
    const platform::DefaultFloatingPoint floating_point;
    try {
        if (platform::has_lost_threads()) [[unlikely]] {
            platform::refuse_without_threads();
        }
        const HeldWarnings warnings;
        body();
        return GX_OK;
    } catch (...) {
        return report_exception(function);
    }
}

} // namespace gx::capi
