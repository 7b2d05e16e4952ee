#include "cpu/source.hpp"

#include <algorithm>
#include <numeric>

namespace gx::testing_cpu {
namespace {

class Libraries : public KernelTest {
protected:
    Libraries() : KernelTest("libraries.cu") {}
};

INSTANTIATE_TEST_SUITE_P(Flags, Libraries, testing::Values("", "-G"));

TEST_P(Libraries, CubBlockSortAndScan) {
    auto values = scattered<int>(128, 100000);
    const CUdeviceptr results = upload(values);
    launch("sort_then_scan", linear(1, 64), results);
    std::ranges::sort(values);
    std::partial_sum(values.begin(), values.end(), values.begin());
    EXPECT_EQ(download<int>(results, 128), values);
}

TEST_P(Libraries, WarpAndTileReductions) {
    const CUdeviceptr sums = zeros<int>(3);
    launch("sum_parts", linear(1, 32), sums);
    EXPECT_THAT(download<int>(sums, 3), testing::ElementsAre(156, 376, 184));
}

TEST_P(Libraries, GridSynchronisation) {
    auto values = scattered<int>(64, 1000);
    const CUdeviceptr rotated = upload(values);
    launch("rotate_blocks", {{64, 1, 1}, {96, 1, 1}, 0, true}, rotated, 3);
    std::ranges::rotate(values, values.begin() + 3);
    EXPECT_EQ(download<int>(rotated, 64), values);
}

TEST_P(Libraries, HalfPrecision) {
    const CUdeviceptr values = upload<float>({4, 9});
    launch("halves", {}, values);
    EXPECT_THAT(download<float>(values, 2), testing::ElementsAre(9, 42));
}

} // namespace
} // namespace gx::testing_cpu
