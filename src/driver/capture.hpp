#pragma once

#include "driver/primary_context.hpp"

// gx never captures a stream itself, but must leave other libraries' captures unharmed.

namespace gx::driver {

/// The context must be current.
inline bool is_being_captured(const PrimaryContext& context, CUstream stream) {
    if (context.api().StreamIsCapturing == nullptr) {
        return false;
    }
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUresult result = context.api().StreamIsCapturing(stream, &status);
    if (result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) {
        return true; // Stream 0, while a stream that it would wait for is being captured.
    }
    context.check(result, "query a stream");
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// Makes a context current, and lets this thread query and allocate. By default, such a call from
/// any thread spoils every capture in the process.
class BesideCaptures {
public:
    explicit BesideCaptures(const PrimaryContext& context)
        : current_(context), exchange_(context.api().ThreadExchangeStreamCaptureMode) {
        if (exchange_ != nullptr) {
            context.check(exchange_(&mode_), "set the thread's capture mode");
        }
    }

    ~BesideCaptures() {
        if (exchange_ != nullptr) {
            exchange_(&mode_);
        }
    }

    BesideCaptures(const BesideCaptures&) = delete;
    BesideCaptures& operator=(const BesideCaptures&) = delete;

private:
    Current current_;
    decltype(Api::ThreadExchangeStreamCaptureMode) exchange_;
    CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

} // namespace gx::driver
