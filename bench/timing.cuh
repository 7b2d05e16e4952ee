#pragma once

#include "gx/gx.hpp"

#include <chrono>
#include <cstdio>
#include <functional>

constexpr int rounds = 31;

/// For the status of any of NVIDIA's libraries.
inline void require_success(int status) {
    if (status != 0) {
        throw std::runtime_error("A call failed with status " + std::to_string(status));
    }
}

/// Times one call and the wait for it, and prints that for bench/run.py.
inline void time_once(bool is_counted, const std::string& work, const char* who,
                      const gx::Stream& stream, const std::function<void()>& call) {
    const auto native = static_cast<cudaStream_t>(stream.native());
    const auto start = std::chrono::steady_clock::now();
    call();
    require_success(cudaStreamSynchronize(native));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (is_counted) {
        std::printf("{\"name\": \"%s/%s\", \"seconds\": %g}\n", work.c_str(), who, taken.count());
    }
}
