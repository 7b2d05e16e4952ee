#pragma once

#include "libraries/dispatch.hpp"

namespace gx::libraries {

struct FftOptions {
    std::uint32_t dimensions; ///< 0 for all that the buffers have.
    bool is_inverse;
    bool is_unscaled;
};

/// include/gx/c/math.h has the contract.
void fft(const Buffer& result, const Buffer& input, const FftOptions& options,
         const Stream* stream);

} // namespace gx::libraries
