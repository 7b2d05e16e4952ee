#include "base/error.hpp"
#include "cpu/table/entry.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>

namespace gx::cpu {
namespace {
namespace errors {

// Plain bytes, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_text;
thread_local bool in_callback;

CUresult remember(CUresult code, std::string_view text) {
    const std::size_t size = text.copy(last_text.data(), last_text.size() - 1);
    last_text[size] = '\0';
    return code;
}

struct Description {
    CUresult code;
    const char* name;
    const char* text;
};

#define GX_DESCRIBE(code, text) {code, #code, text}
constexpr Description descriptions[] = {
    GX_DESCRIBE(CUDA_SUCCESS, "no error"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    GX_DESCRIBE(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_DEVICE, "no such device"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_IMAGE, "the module's image is invalid"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_CONTEXT, "invalid context"),
    GX_DESCRIBE(CUDA_ERROR_NO_BINARY_FOR_GPU, "the module has no code for this device"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_PTX, "the PTX was refused"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_HANDLE, "invalid handle"),
    GX_DESCRIBE(CUDA_ERROR_ILLEGAL_STATE, "the call is not valid in this state"),
    GX_DESCRIBE(CUDA_ERROR_NOT_FOUND, "no such symbol"),
    GX_DESCRIBE(CUDA_ERROR_NOT_READY, "the work has not finished"),
    GX_DESCRIBE(CUDA_ERROR_ILLEGAL_ADDRESS, "illegal memory access"),
    GX_DESCRIBE(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "peer access is already enabled"),
    GX_DESCRIBE(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context has been released"),
    GX_DESCRIBE(CUDA_ERROR_ASSERT, "an assertion failed in a kernel"),
    GX_DESCRIBE(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "the memory is already registered"),
    GX_DESCRIBE(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "the memory is not registered"),
    GX_DESCRIBE(CUDA_ERROR_HARDWARE_STACK_ERROR, "stack overflow in a kernel"),
    GX_DESCRIBE(CUDA_ERROR_ILLEGAL_INSTRUCTION, "illegal instruction"),
    GX_DESCRIBE(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address"),
    GX_DESCRIBE(CUDA_ERROR_INVALID_PC, "invalid jump or call"),
    GX_DESCRIBE(CUDA_ERROR_LAUNCH_FAILED, "the kernel failed"),
    GX_DESCRIBE(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "the cooperative grid is too large"),
    GX_DESCRIBE(CUDA_ERROR_NOT_PERMITTED, "the call is not permitted here"),
    GX_DESCRIBE(CUDA_ERROR_NOT_SUPPORTED, "not supported by the CPU device"),
    GX_DESCRIBE(CUDA_ERROR_UNKNOWN, "unknown error"),
};
#undef GX_DESCRIBE

/// Not wrapped by `entry`, so that it leaves the last error alone.
template <const char* Description::* part>
CUresult CUDAAPI describe(CUresult code, const char** out) noexcept {
    const auto* const found = std::ranges::find(descriptions, code, &Description::code);
    const bool is_known = found != std::end(descriptions);
    if (out != nullptr) {
        *out = is_known ? found->*part : nullptr;
    }
    return out != nullptr && is_known ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace errors
} // namespace

CUresult report_exception() noexcept {
    using errors::remember;
    try {
        throw;
    } catch (const Error& error) {
        return remember(error.code(), error.what());
    } catch (const Failure& failure) {
        return remember(CUDA_ERROR_INVALID_VALUE, failure.what());
    } catch (const std::bad_alloc&) {
        return remember(CUDA_ERROR_OUT_OF_MEMORY, "The host is out of memory.");
    } catch (const std::system_error&) {
        return remember(CUDA_ERROR_OUT_OF_MEMORY, "The host could not start a thread.");
    } catch (const std::exception& exception) {
        return remember(CUDA_ERROR_UNKNOWN, exception.what());
    } catch (...) {
        return remember(CUDA_ERROR_UNKNOWN, "");
    }
}

void forget_last_error() noexcept {
    errors::last_text[0] = '\0';
}

bool& is_in_callback() noexcept {
    return errors::in_callback;
}

void add_error_entries(driver::Api& api) {
    api.GetErrorName = errors::describe<&errors::Description::name>;
    api.GetErrorString = errors::describe<&errors::Description::text>;
    api.describe_last_error = [] { return to_valid_utf8(errors::last_text.data()); };
}

} // namespace gx::cpu
