#include "samples.hpp"

namespace gx::test {
namespace {

using Scans = AlgorithmTest;
using ScansByExpression = ExpressionTest;
using Selections = ExpressionTest;

template <class T>
T wrapping_sum(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    } else {
        return a + b;
    }
}

TEST_F(Scans, MatchALoopForEveryNumberType) {
    for_number_types([this]<class T>(T) {
        for_samples<T>([this](const std::vector<T>& host, DeviceSpan<T> device) {
            std::vector<T> expected(host.size());
            const Buffer<T> totals = gpu.allocate<T>(host.size());
            device.scan_to(totals);
            std::inclusive_scan(host.begin(), host.end(), expected.begin(), wrapping_sum<T>);
            EXPECT_TRUE(are_same(totals.to_vector(), expected));

            device.exclusive_scan_to(device, T{7});
            std::exclusive_scan(host.begin(), host.end(), expected.begin(), T{7}, wrapping_sum<T>);
            EXPECT_TRUE(are_same(device.to_vector(), expected));
        });
    });
}

TEST_F(Scans, OfHalvesDoNotStallWhereHalvesWould) {
    const auto ones = gpu.upload(std::vector(8192, half_of(1)));
    ones.scan_to(ones);
    EXPECT_EQ(ones.to_vector().back().bits, half_of(8192).bits);
}

TEST_F(Scans, CarryANaNOnwardsOnly) {
    const auto numbers = gpu.upload(std::array{1.0F, 2.0F, NAN, 4.0F});
    numbers.scan_to(numbers);
    EXPECT_THAT(numbers.to_vector(), ElementsAre(1, 3, testing::IsNan(), testing::IsNan()));
}

TEST_F(Scans, RefuseWhatDoesNotMatch) {
    const auto three = gpu.allocate<int>(3);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, three.scan_to(gpu.allocate<int>(4)), "3", "4");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, three.scan_to(gpu.allocate<float>(3)), "float", "int");
    const auto large = gpu.allocate<std::array<int, 65>>(1);
    EXPECT_REFUSED(GX_ERROR_UNSUPPORTED, large.scan_to(large), "260 bytes", "256 bytes");
}

TEST_F(ScansByExpression, KeepTheOrder) {
    for_samples<Affine>([this](const std::vector<Affine>& host, DeviceSpan<Affine> device) {
        const auto then = [](Affine a, Affine b) { return a.then(b); };
        std::vector<Affine> expected(host.size());
        const auto totals = gpu.allocate<Affine>(host.size());
        device.scan_to(totals, Affine::then_text);
        std::partial_sum(host.begin(), host.end(), expected.begin(), then);
        EXPECT_TRUE(are_same(totals.to_vector(), expected));

        device.exclusive_scan_to(totals, Affine::then_text, {3, 5});
        std::exclusive_scan(host.begin(), host.end(), expected.begin(), Affine{3, 5}, then);
        EXPECT_TRUE(are_same(totals.to_vector(), expected));
    });
}

TEST_F(Selections, KeepTheOrderAndLeaveTheRestAlone) {
    for_samples<Sample>([](const std::vector<Sample>& host, DeviceSpan<Sample> device) {
        for (const double limit : {-5.0, 0.0, 5.0}) {
            std::vector<Sample> expected = host;
            const auto last = std::ranges::copy_if(host, expected.begin(), [&](const Sample& x) {
                                  return x.weight > limit;
                              }).out;
            device.upload(host);
            EXPECT_EQ(device.select(device, Expression("x.weight > limit").with("limit", limit)),
                      last - expected.begin());
            EXPECT_TRUE(are_same(device.to_vector(), expected));
        }
    });
}

TEST_F(Selections, SeeTheIndexAndDropNaNs) {
    const char* const condition = "x == x && i % 3 != 0";
    const auto numbers = gpu.upload(std::array{0.0F, 1.0F, NAN, 3.0F, 4.0F});
    std::array<float, 5> selected{};
    EXPECT_EQ(numbers.select(selected, condition), 2U);
    EXPECT_THAT(selected, ElementsAre(1, 4, 0, 0, 0));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.select(gpu.allocate<float>(4), condition),
                   "room for 4", "all 5");

    const gx_buffer input = numbers.raw();
    const gx_expression expression{.struct_size = sizeof expression, .text = condition};
    const DeviceSpan<float> made(
        detail::ask<gx_buffer>(gx_select_alloc, &input, &expression, nullptr));
    EXPECT_THAT(made.to_vector(), ElementsAre(1, 4));
    check(gx_free(gpu.handle(), made.address()));
}

} // namespace
} // namespace gx::test
