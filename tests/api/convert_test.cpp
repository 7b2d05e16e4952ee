#include "support.hpp"

#include <cmath>
#include <cstring>

namespace gx::test {
namespace {

using Converting = ApiTest;

constexpr std::array convertible = {GX_TYPE_INT8,    GX_TYPE_UINT8,   GX_TYPE_INT16,
                                    GX_TYPE_UINT16,  GX_TYPE_INT32,   GX_TYPE_UINT32,
                                    GX_TYPE_FLOAT16, GX_TYPE_FLOAT32, GX_TYPE_FLOAT64};

std::size_t bytes_in(gx_type type) {
    constexpr std::array<std::size_t, 15> sizes = {0, 1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return sizes.at(type);
}

TEST_F(Converting, WidensSamplesWithAScaleAndAnOffset) {
    const std::vector<std::uint16_t> samples = {0, 1, 65535};
    EXPECT_THAT(gpu.upload_as<float>(samples, {0.5, -1}).to_vector(),
                ElementsAre(-1, -0.5, 32766.5));
}

TEST_F(Converting, IntegersRoundToEvenAndSaturateOnEitherSide) {
    const std::vector<float> numbers = {0.5F, 1.5F, -2.5F, 300, -300, NAN, INFINITY};
    const auto expected = ElementsAre(0, 2, -2, 127, -128, 0, 127);
    EXPECT_THAT(gpu.upload_as<std::int8_t>(numbers).to_vector(), expected);
    std::vector<std::int8_t> narrowed(numbers.size());
    gpu.upload(numbers).download_converted(narrowed);
    EXPECT_THAT(narrowed, expected);
}

TEST_F(Converting, HalvesHaveTheirStandardBits) {
    const auto halves = gpu.upload_as<Half>(std::vector{1.0, -0.0, 65504.0, 1e9, 0x1p-24});
    EXPECT_THAT(halves.as<std::uint16_t>().to_vector(),
                ElementsAre(0x3C00, 0x8000, 0x7BFF, 0x7C00, 1));
}

// Going up converts on one side of the bus and coming down on the other, so each checks the other.
TEST_F(Converting, TheHostAndTheDeviceAgreeOnEveryPair) {
    constexpr std::size_t count = 1000;
    std::vector<std::uint8_t> source = noise(count * sizeof(double));
    for (std::size_t i = 1; i < source.size(); i += 2) {
        source[i] &= 0xF7; // No NaN, whose payload is free to differ.
        source[i] &= (source[i] & 0x70) == 0x70 ? 0xDF : 0xFF;
    }
    const auto original = gpu.upload(source);
    const auto converted = gpu.allocate<std::uint8_t>(source.size());
    for (const gx_type from : convertible) {
        for (const gx_type to : convertible) {
            const gx_conversion up = {sizeof up, from, to, 0, 0.3, -7.25};
            const gx_conversion down = {sizeof down, to, from, 0, 0.3, -7.25};
            std::vector<std::uint8_t> other_way(count * bytes_in(to));
            check(gx_convert_htod(gpu.handle(), converted.address(), source.data(), count, &up));
            check(
                gx_convert_dtoh(gpu.handle(), other_way.data(), original.address(), count, &down));
            EXPECT_TRUE(converted.slice(0, other_way.size()).to_vector() == other_way)
                << "from type " << from << " to " << to;
        }
    }
}

TEST_F(Converting, ManyNumbersKeepTheirPlaces) {
    const auto numbers = counting<int>(1'500'001);
    std::vector<int> back(numbers.size());
    gpu.upload_as<double>(numbers, {2}).download_converted(back, {0.5});
    EXPECT_TRUE(back == numbers);

    const auto wide = counting<double>(numbers.size());
    std::vector<double> wide_back(wide.size());
    gpu.upload_as<float>(wide).download_converted(wide_back);
    EXPECT_TRUE(wide_back == wide);
}

TEST_F(Converting, RefusesOtherTypesAndShortBuffers) {
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.upload_as<float>(std::vector<std::int64_t>(1)),
                   "host type");
    const std::array<std::uint8_t, 2> two{};
    const gx_conversion widen = {sizeof widen, GX_TYPE_UINT8, GX_TYPE_FLOAT32};
    EXPECT_REFUSED(GX_ERROR_ARGUMENT,
                   check(gx_convert_htod(gpu.handle(), cell(0.0F).address(), &two, 2, &widen)),
                   "past its end");
}

} // namespace
} // namespace gx::test
