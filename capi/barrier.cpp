#include "barrier.hpp"

#include "platform/per_thread.hpp"

#include <filesystem>

namespace gx::capi {
namespace {

constexpr const char* out_of_host_memory =
    "The host is out of memory. Free some, or work in smaller parts.";

struct ErrorText {
    std::string text;
};

// These outlive ErrorText at a thread's end, and need no memory when there is none.
thread_local const char* fixed_message = "";
thread_local std::int32_t driver_code = 0;
thread_local Cause cause = Cause::other;

gx_status remember_out_of_memory() noexcept {
    fixed_message = out_of_host_memory;
    driver_code = 0;
    return GX_ERROR_OUT_OF_MEMORY;
}

template <class... Parts>
gx_status remember(Status status, std::int32_t code, const Parts&... parts) noexcept {
    if (!attempt(
            [&] { platform::per_thread<ErrorText>().text = to_valid_utf8(concat(parts...)); })) {
        return remember_out_of_memory();
    }
    fixed_message = nullptr;
    driver_code = code;
    return static_cast<gx_status>(status);
}

/// "gx_alloc", out of the compiler's spelling of its whole declaration.
std::string_view short_name(const std::source_location& function) noexcept {
    std::string_view name = function.function_name();
    name = name.substr(0, name.find('('));
    return name.substr(name.rfind(' ') + 1);
}

} // namespace

gx_status report_exception(const std::source_location& function) noexcept {
    cause = Cause::other;
    try {
        throw;
    } catch (const Misuse& failure) {
        return remember(failure.status(), 0, short_name(function), ": ", failure.what());
    } catch (const Failure& failure) {
        cause = failure.cause();
        return remember(failure.status(), failure.driver_code(), failure.what());
    } catch (const std::bad_alloc&) {
        return remember_out_of_memory();
    } catch (const std::length_error&) {
        return remember_out_of_memory();
    } catch (const std::filesystem::filesystem_error& error) {
        return remember(Status::io, 0, short_name(function), ": ", error.what());
    } catch (const std::exception& error) {
        return remember(Status::internal, 0, short_name(function),
                        " met a bug in gx: ", error.what());
    } catch (...) {
        return remember(Status::internal, 0, short_name(function), " met an unknown exception.");
    }
}

const char* last_error() noexcept {
    const char* message = fixed_message;
    if (message == nullptr &&
        !attempt([&] { message = platform::per_thread<ErrorText>().text.c_str(); })) {
        return out_of_host_memory;
    }
    return message;
}

std::int32_t last_driver_error() noexcept {
    return driver_code;
}

Cause last_error_cause() noexcept {
    return cause;
}

} // namespace gx::capi
