#pragma once

#include "base/text.hpp"

#include <cuda.h>

#include <stdexcept>
#include <string>

namespace gx::cpu {

/// What an entry of the table returns, and what describe_last_error then says.
class Error : public std::runtime_error {
public:
    Error(CUresult code, const std::string& message) : std::runtime_error(message), code_(code) {}

    CUresult code() const noexcept { return code_; }

private:
    CUresult code_;
};

template <class... Parts>
[[noreturn]] void refuse(CUresult code, const Parts&... parts) {
    throw Error(code, concat(parts...));
}

inline void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw Error(CUDA_ERROR_INVALID_VALUE, otherwise);
    }
}

} // namespace gx::cpu
