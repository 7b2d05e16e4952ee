#include "cpu/source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gx::testing_cpu {
namespace {

class Algorithms : public KernelTest {
protected:
    Algorithms() : KernelTest("algorithms.cu") {}
};

INSTANTIATE_TEST_SUITE_P(Flags, Algorithms, testing::Values("", "-G", "--use_fast_math"));

TEST_P(Algorithms, Saxpy) {
    const auto x = scattered<float>(5003, 100);
    const CUdeviceptr y = upload(x);
    launch("saxpy", linear(7, 100), 5003, 2.0F, upload(x), y);
    auto expected = x;
    std::ranges::transform(x, expected.begin(), [](float value) { return 3 * value; });
    EXPECT_EQ(download<float>(y, x.size()), expected);
}

TEST_P(Algorithms, TiledMatrixProduct) {
    constexpr std::size_t n = 37;
    const auto a = scattered<float>(n * n, 10);
    const auto b = scattered<float>(n * n, 7);
    const CUdeviceptr c = zeros<float>(n * n);
    launch("multiply", {{3, 3, 1}, {16, 16, 1}}, int{n}, upload(a), upload(b), c);
    std::vector<float> expected(n * n);
    for (std::size_t cell = 0; cell < n * n; ++cell) {
        for (std::size_t k = 0; k < n; ++k) {
            expected[cell] += a[cell / n * n + k] * b[k * n + cell % n];
        }
    }
    EXPECT_EQ(download<float>(c, n * n), expected);
}

TEST_P(Algorithms, SumInOnePass) {
    const auto values = scattered<double>(5000, 1000);
    const CUdeviceptr partial = zeros<double>(20);
    launch("sum", linear(20, 256), 5000, upload(values), partial);
    EXPECT_EQ(download<double>(partial, 1)[0], std::accumulate(values.begin(), values.end(), 0.0));
}

TEST_P(Algorithms, ChainedScan) {
    auto values = scattered<int>(std::size_t{40} * 96, 100);
    std::vector<int> totals(41, -1);
    totals[0] = 0;
    const CUdeviceptr scanned = upload(values);
    launch("chained_scan", linear(40, 96, 96 * 4), scanned, upload(totals), zeros<int>(1));
    std::partial_sum(values.begin(), values.end(), values.begin());
    EXPECT_EQ(download<int>(scanned, values.size()), values);
}

TEST_P(Algorithms, Histogram) {
    const auto bytes = scattered<std::uint8_t>(20000, 256);
    const CUdeviceptr bins = zeros<unsigned>(256);
    launch("histogram", linear(5, 256), 5000, upload(bytes), bins);
    std::vector<unsigned> expected(256);
    for (const std::uint8_t byte : bytes) {
        ++expected[byte];
    }
    EXPECT_EQ(download<unsigned>(bins, 256), expected);
}

TEST_P(Algorithms, BitonicSort) {
    auto keys = scattered<short>(1024, 65536);
    const CUdeviceptr sorted = upload(keys);
    launch("bitonic_sort", linear(1, 1024), sorted);
    std::ranges::sort(keys);
    EXPECT_EQ(download<short>(sorted, keys.size()), keys);
}

TEST_P(Algorithms, Compaction) {
    auto values = scattered<int>(512, 1000);
    const CUdeviceptr kept = zeros<int>(512);
    const CUdeviceptr count = zeros<int>(1);
    launch("keep_odd", linear(4, 128), upload(values), kept, count);
    std::erase_if(values, [](int value) { return value % 2 == 0; });
    auto found = download<int>(kept, download<unsigned>(count, 1)[0]);
    std::ranges::sort(found);
    std::ranges::sort(values);
    EXPECT_EQ(found, values);
}

TEST_P(Algorithms, DivergentLoops) {
    const CUdeviceptr steps = zeros<int>(100);
    launch("collatz", linear(2, 50), steps);
    const auto counts = download<int>(steps, 100);
    EXPECT_EQ(counts[26], 111);
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0), 3142);
}

TEST_P(Algorithms, BlurFromATextureToASurface) {
    const std::vector<float> pixels{4, 0, 0, 8, 0, 4, 0, 0};
    const CUDA_ARRAY3D_DESCRIPTOR shape{4, 2, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
    std::vector<float> blurred(8);
    CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                       .srcArray = new_array(shape, blurred.data(), 4),
                       .dstMemoryType = CU_MEMORYTYPE_HOST,
                       .dstHost = blurred.data(),
                       .dstPitch = 16,
                       .WidthInBytes = 16,
                       .Height = 2,
                       .Depth = 1};
    launch("blur", {{1, 1, 1}, {4, 2, 1}}, new_texture(new_array(shape, pixels.data(), 4), {}),
           new_surface(copy.srcArray));
    check(api.Memcpy3DAsync(&copy, stream));
    check(api.StreamSynchronize(stream));
    EXPECT_THAT(blurred, testing::ElementsAre(3, 1, 2, 6, 1, 2, 1, 0));
}

TEST_P(Algorithms, Gravity) {
    const auto bodies = scattered<float>(std::size_t{4} * 64, 10);
    const CUdeviceptr pulls = zeros<float>(64);
    launch("attract", linear(2, 32), 64, upload(bodies), pulls);
    const auto found = download<float>(pulls, 64);
    for (std::size_t own = 0; own < 64; ++own) {
        double pull = 0;
        for (std::size_t other = 0; other < 64; ++other) {
            const auto way = [&](std::size_t axis) {
                return bodies[4 * other + axis] - bodies[4 * own + axis];
            };
            pull += bodies[4 * other + 3] /
                    std::pow(way(0) * way(0) + way(1) * way(1) + way(2) * way(2) + 1, 1.5);
        }
        EXPECT_NEAR(found[own], pull, 1e-5 * pull);
    }
}

TEST_P(Algorithms, MathLibrary) {
    const auto inputs = scattered<double>(64, 100);
    const CUdeviceptr outputs = zeros<double>(64);
    launch("mix_functions", linear(1, 64), upload(inputs), outputs);
    const auto found = download<double>(outputs, 64);
    for (std::size_t index = 0; index < 64; ++index) {
        const double x = inputs[index] / 8 + 0.5;
        EXPECT_NEAR(found[index],
                    std::sin(x * 1e9) + std::pow(x, 0.3) + std::erf(x) + std::atan(x) +
                        std::log(x) * std::exp(-x),
                    1e-6);
    }
}

TEST_P(Algorithms, SpinLock) {
    const CUdeviceptr count = zeros<int>(1);
    launch("count_under_lock", linear(4, 96), zeros<int>(1), count);
    EXPECT_EQ(download<int>(count, 1)[0], 4 * 96);
}

} // namespace
} // namespace gx::testing_cpu
