#include "support.hpp"

namespace gx::test {
namespace {

using Regions = ApiTest;

TEST_F(Regions, AnImageOfSixteenBitPixelsGoesUpAndDown) {
    const auto image = gpu.allocate_pitched<std::uint16_t>({5, 3});
    EXPECT_GT(image.pitch(), 10U);
    image.upload(counting<std::uint16_t>(15));
    EXPECT_EQ(image.to_vector(), counting<std::uint16_t>(15));
    kernels["bump_pitched"].launch({1, {5, 3}}, image, image.pitch());
    EXPECT_EQ(image.to_vector(), counting<std::uint16_t>(15, 1));
}

TEST_F(Regions, CopiesPartOfAVolumeOfThreeByteElements) {
    using Pixel = std::array<std::uint8_t, 3>;
    std::vector<Pixel> pixels(24);
    std::ranges::generate(pixels,
                          [next = std::uint8_t{0}]() mutable { return Pixel{1, ++next, 2}; });
    const auto volume = gpu.allocate_pitched<Pixel>({4, 3, 2});
    volume.upload(pixels);
    const auto packed = gpu.allocate<Pixel>(4);
    gpu.copy(Place<Pixel>::on_device(packed), volume.place().at(1, 2, 0), {2, 1, 2});
    EXPECT_THAT(packed.to_vector(), ElementsAre(pixels[9], pixels[10], pixels[21], pixels[22]));
}

TEST_F(Regions, ALargeStridedCopyLeavesTheGapsAlone) {
    constexpr Extent extent = {1001, 700, 4};
    constexpr std::size_t width = 1010;
    constexpr std::size_t height = 703;
    using Bytes = Place<std::uint8_t>;
    auto source = noise(width * height * extent.depth);
    std::vector<std::uint8_t> back(source.size());
    std::vector<std::uint8_t> expected = back;
    for (std::size_t row = 0; row < height * extent.depth; ++row) {
        if (row % height >= 3) {
            std::copy_n(&source[row * width + 2], extent.width, &expected[row * width + 2]);
        }
    }
    const auto pitched = gpu.allocate_pitched<std::uint8_t>(extent);
    const auto packed = gpu.allocate<std::uint8_t>(extent.width * extent.height * extent.depth);
    for (const Bytes& on_device : {pitched.place(), Bytes::on_device(packed)}) {
        std::ranges::fill(back, 0);
        gpu.copy(on_device, Bytes::on_host(source, width, height).at(2, 3), extent);
        gpu.copy(Bytes::on_host(back, width, height).at(2, 3), on_device, extent);
        EXPECT_TRUE(back == expected);
    }
}

TEST_F(Regions, ARegionThatDoesNotFitIsRefused) {
    const auto image = gpu.allocate_pitched<int>({5, 3});
    const auto array = gpu.create_array<int>(5, 3);
    std::vector<int> host(15);
    const auto from = Place<int>::on_host(host, 5);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.copy(image.place().at(0, 1), from, {5, 3}), "destination",
                   "3 rows");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.copy(image.place(), from.at(1, 0), {5, 3}), "source",
                   "20 bytes apart");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.copy(image.place(), from.at(0, 1), {5, 3}),
                   "holds 60 bytes");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.copy(array.place().at(1, 0), from, {5, 3}), "5 x 3 x 1");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.copy(from, from, {5, 3}), "Both sides");
}

} // namespace
} // namespace gx::test
