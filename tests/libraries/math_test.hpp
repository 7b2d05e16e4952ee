#pragma once

#include "algorithms/samples.hpp"

#include <complex>

namespace gx::test {

/// For tests that need cuBLAS and cuFFT on a GPU.
class MathTest : public ApiTest {
protected:
    void SetUp() override {
        const auto number = cell(std::complex<float>());
        try {
            blas::scal(1, number.as<float>());
            fft::forward(number, number);
        } catch (const Error& error) {
            ASSERT_TRUE(is_gpu() && error.status() == GX_ERROR_UNAVAILABLE) << error.what();
            GTEST_SKIP() << "cuBLAS or cuFFT is not installed.";
        }
    }
};

} // namespace gx::test
