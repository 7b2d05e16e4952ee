#include "whole_programs.hpp"

#include <filesystem>

namespace gx::test {
namespace {

class ToolkitPrograms : public WholePrograms {
protected:
    void SetUp() override {
        WholePrograms::SetUp();
        if (!IsSkipped() && !has_toolkit_header("cuda_fp16.h")) {
            GTEST_SKIP() << "The toolkit's headers are not installed.";
        }
    }

    static bool has_toolkit_header(const char* name) {
        const std::filesystem::path folder = installation().include_folder;
        return !folder.empty() && exists(folder / name);
    }
};

TEST_F(ToolkitPrograms, UseTheCppLibraryInKernels) {
    EXPECT_EQ(answer_of(R"(
        #include <array>
        #include <complex>
        #include <limits>
        #include <tuple>
        #include <type_traits>
        #include <utility>
        using namespace std;
        struct Tiny {};
        namespace std { template <> class numeric_limits<Tiny> { public: enum { digits = 3 }; }; }
        __global__ void answer(int* out) {
            static_assert(is_same<std::remove_const_t<const int>, int>::value, "");
            std::array<int, 2> both{std::numeric_limits<Tiny>::digits, numeric_limits<char>::digits};
            std::swap(both[0], both[1]);
            const auto [a, b] = std::make_tuple(both[0], make_pair(10, sqrt(4.f)).first);
            *out = a * b + std::abs(std::complex<float>(3, 4)) + std::abs(-100);
        })"),
              175);
}

TEST_F(ToolkitPrograms, UseCubAndThrustInKernels) {
    const Module module = gpu.compile(R"(
        #include <vector>
        #include <thrust/device_vector.h>
        #include <thrust/complex.h>
        #include <cub/cub.cuh>
        __global__ void answer(int* out) {
            const thrust::complex<float> product =
                thrust::complex<float>(1, 2) * thrust::complex<float>(3, 4);
            __shared__ cub::BlockReduce<int, 64>::TempStorage storage;
            const int sum = cub::BlockReduce<int, 64>(storage).Sum(int(product.real()));
            if (threadIdx.x == 0) *out = sum;
        })");
    std::array<int, 1> out{};
    module["answer"].run(Grid(1, 64), out);
    EXPECT_EQ(out[0], -5 * 64);
}

TEST_F(ToolkitPrograms, UseCurandInKernels) {
    if (!has_toolkit_header("curand_kernel.h")) {
        GTEST_SKIP() << "cuRAND's headers are not installed.";
    }
    // The first word of Philox4x32-10 for a key and a counter of zero, as its authors give it.
    EXPECT_EQ(answer_of(R"(
        #include <curand.h>
        #include <curand_kernel.h>
        __global__ void answer(int* out) {
            curandStatePhilox4_32_10_t state;
            curand_init(0, 0, 0, &state);
            *out = curand(&state);
        })"),
              0x6627e8d5);
}

} // namespace
} // namespace gx::test
