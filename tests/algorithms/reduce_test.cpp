#include "samples.hpp"

namespace gx::test {
namespace {

using Sums = AlgorithmTest;
using Extremes = AlgorithmTest;
using Reductions = ExpressionTest;

TEST_F(Sums, MatchALoopForEveryNumberType) {
    for_number_types([this]<class T>(T) {
        for_samples<T>([](const std::vector<T>& host, DeviceSpan<T> device) {
            using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
            Wide total = 0;
            for (const T number : host) {
                total += static_cast<Wide>(number);
            }
            EXPECT_EQ(device.sum(), static_cast<T>(total));
            EXPECT_EQ(device.template sum<Wide>(), total);
        });
    });
}

TEST_F(Sums, OfHalvesAreKeptAsFloats) {
    const auto ones = gpu.upload(std::vector(5000, half_of(1)));
    EXPECT_EQ(ones.sum<float>(), 5000);
    EXPECT_EQ(ones.slice(0, 4096).sum().bits, half_of(4096).bits);
    EXPECT_EQ(gpu.upload(std::vector(300, BFloat16{0x4000})).sum<float>(), 600);
}

TEST_F(Sums, CountBoolsAndCarryNaNs) {
    EXPECT_EQ(gpu.upload(std::array{true, false, true}).sum<int>(), 2);
    EXPECT_TRUE(std::isnan(gpu.upload(std::array{1.0F, NAN, 2.0F}).sum()));
}

TEST_F(Sums, OfFloatsRepeatTheirBitsWhereverTheyLie) {
    const std::size_t length = is_gpu() ? 5'000'001 : 40'001;
    const auto room = gpu.allocate<float>(length + 3);
    std::vector<float> totals;
    for (const std::size_t start : {0, 0, 1, 3}) {
        room.slice(start, length).fill_normal(5);
        totals.push_back(room.slice(start, length).sum());
    }
    EXPECT_THAT(totals, Each(totals.front()));
}

TEST_F(Sums, RefuseAResultThatCannotHoldThem) {
    const auto floats = cell(1.0F);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, floats.sum<int>(), "sum of float", "as int");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, cell(1.0).sum<float>(), "sum of double");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, cell(true).sum(), "as bool");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, floats.sum_to(gpu.allocate<float>(2)), "has 2",
                   "must have 1");
}

TEST_F(Extremes, MatchALoopForEveryNumberType) {
    for_number_types([this]<class T>(T) {
        for_samples<T>([](const std::vector<T>& host, DeviceSpan<T> device) {
            if (host.empty()) {
                EXPECT_REFUSED(GX_ERROR_ARGUMENT, device.min_max(), "empty");
                return;
            }
            const auto least = std::ranges::min_element(host);
            const auto most = std::ranges::max_element(host);
            EXPECT_EQ(device.min_max(), std::pair(*least, *most));
            EXPECT_THAT(device.index_of_min_max(),
                        testing::Pair(least - host.begin(), most - host.begin()));
        });
    });
}

TEST_F(Extremes, PassOverNaNsUnlessThereIsNothingElse) {
    const auto mixed = gpu.upload(std::array{NAN, INFINITY, NAN, -2.0F, NAN});
    EXPECT_THAT(mixed.min_max(), testing::Pair(-2, INFINITY));
    EXPECT_THAT(mixed.slice(0, 3).index_of_min_max(), testing::Pair(1, 1));
    EXPECT_TRUE(std::isnan(mixed.slice(0, 1).min_max().second));
    const auto halves = gpu.upload(std::array{half_of(3), Half{0x7E00}, half_of(-7)});
    EXPECT_THAT(halves.index_of_min_max(), testing::Pair(2, 0));
    EXPECT_REFUSED(GX_ERROR_MISMATCH, cell(Affine{}).min_max(), "Affine", "not a number");
}

TEST_F(Reductions, KeepTheOrderAndUseTheInitialValueOnce) {
    for_samples<Affine>([](const std::vector<Affine>& host, DeviceSpan<Affine> device) {
        const Affine initial{3, 5};
        const Affine expected = std::accumulate(host.begin(), host.end(), initial,
                                                [](Affine a, Affine b) { return a.then(b); });
        EXPECT_EQ(device.reduce(Affine::then_text, initial), expected);
    });
}

TEST_F(Reductions, AddStructsFieldByField) {
    for_samples<Sample>([](const std::vector<Sample>& host, DeviceSpan<Sample> device) {
        Sample total{};
        for (const Sample& sample : host) {
            total.kind = static_cast<std::int8_t>(total.kind + sample.kind);
            total.weight += sample.weight;
            for (int axis = 0; axis < 3; ++axis) {
                total.place[axis] =
                    static_cast<std::int16_t>(total.place[axis] + sample.place[axis]);
            }
        }
        EXPECT_EQ(device.sum(), total);
    });
}

} // namespace
} // namespace gx::test
