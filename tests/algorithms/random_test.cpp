#include "samples.hpp"

namespace gx::test {
namespace {

class RandomFills : public AlgorithmTest {
protected:
    static constexpr std::size_t length = 20'001;

    /// Each of the counts is within five standard deviations of its share.
    static void expect_shares(const std::vector<std::uint64_t>& counts,
                              const std::vector<double>& shares) {
        for (std::size_t bin = 0; bin < counts.size(); ++bin) {
            const double expected = length * shares.at(bin);
            EXPECT_NEAR(static_cast<double>(counts[bin]), expected, 5 * std::sqrt(expected));
        }
    }
};

TEST_F(RandomFills, AreThoseOfPhilox) {
    // The generator's authors publish these four words for a key and a counter of 0.
    const auto words = gpu.allocate<std::uint64_t>(2);
    words.fill_uniform(0, 0, 0x1p64);
    EXPECT_THAT(words.as<std::uint32_t>().to_vector(),
                ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
}

TEST_F(RandomFills, CoverTheirRangeEvenlyForEveryNumberType) {
    for_number_types([this]<class T>(T) {
        const double from = std::is_signed_v<T> ? -30 : 20;
        const Buffer<T> numbers = gpu.allocate<T>(length);
        numbers.fill_uniform(3, from, from + 100);
        const std::vector<std::uint64_t> counts = numbers.histogram(10, from, from + 100);
        EXPECT_EQ(std::reduce(counts.begin(), counts.end()), length);
        expect_shares(counts, std::vector(10, 0.1));
    });
}

TEST_F(RandomFills, NeverReachTheEndOfTheirRange) {
    const auto floats = gpu.allocate<float>(1000);
    floats.fill_uniform(1, 0x1p24, 0x1p24 + 4);
    EXPECT_THAT(floats.min_max(), testing::Pair(0x1p24, 0x1p24 + 2));
    const auto halves = gpu.allocate<Half>(length);
    halves.fill_uniform(1);
    EXPECT_THAT(halves.histogram(1, 0, 1), ElementsAre(length));
}

TEST_F(RandomFills, FollowTheNormalDistribution) {
    const std::vector shares = {0.0214, 0.1359, 0.3413, 0.3413, 0.1359, 0.0214};
    const auto check = [&]<class T>(const Buffer<T>& numbers) {
        numbers.fill_normal(7, 10, 2);
        expect_shares(numbers.histogram(6, 4, 16), shares);
    };
    check(gpu.allocate<float>(length));
    check(gpu.allocate<double>(length));
    check(gpu.allocate<Half>(length));
}

TEST_F(RandomFills, DependOnlyOnTheSeedAndTheIndex) {
    const auto room = gpu.allocate<float>(3001);
    room.fill_normal(7);
    std::vector<float> expected = room.to_vector();
    expected.resize(999);

    room.slice(1, 999).fill_normal(7);
    EXPECT_TRUE(are_same(room.slice(1, 999).to_vector(), expected));
    room.slice(0, 999).as<Float3>().fill_normal(7);
    EXPECT_TRUE(are_same(room.slice(0, 999).to_vector(), expected));
    room.fill_normal(7 + (std::uint64_t{1} << 32));
    EXPECT_NE(room.slice(0, 999).to_vector(), expected);
}

TEST_F(RandomFills, RefuseWhatTheTypeCannotHold) {
    const auto bytes = gpu.allocate<std::uint8_t>(4);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, bytes.fill_uniform(1, 0, 257), "from 0 to 256");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, bytes.fill_uniform(1, 0, 2.5), "whole numbers");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, bytes.fill_normal(1), "uint8_t");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, bytes.as<Half>().fill_uniform(1, 0, 1e6), "does not fit");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, bytes.as<float>().fill_normal(1, 0, -1), "deviation -1");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, cell(Sample{}).fill_uniform(1), "Sample", "one number type");
}

} // namespace
} // namespace gx::test
