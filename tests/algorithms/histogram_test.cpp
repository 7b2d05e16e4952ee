#include "samples.hpp"

namespace gx::test {
namespace {

using Histograms = AlgorithmTest;

TEST_F(Histograms, MatchALoopForEveryNumberType) {
    for_number_types([this]<class T>(T) {
        for_samples<T>([](std::vector<T> host, DeviceSpan<T> device) {
            std::vector<std::uint64_t> expected(7);
            for (T& number : host) {
                number = static_cast<T>(static_cast<std::int64_t>(number) & 31);
                if (number >= 3 && number < 24) {
                    ++expected[(static_cast<std::size_t>(number) - 3) / 3];
                }
            }
            device.upload(host);
            EXPECT_EQ(device.histogram(7, 3, 24), expected);
        });
    });
}

TEST_F(Histograms, PutANumberOnAnEdgeInTheUpperBin) {
    const auto numbers = gpu.upload(counting<int>(20'000, -100));
    for (const int width : {1, 3, 7, 49, 107}) {
        for (const int bins : {5, 49, 10'000 / width}) {
            EXPECT_THAT(numbers.histogram(bins, -20, -20 + bins * width), Each(width))
                << bins << " bins of " << width;
        }
    }
}

TEST_F(Histograms, LeaveOutWhatIsOutsideTheRange) {
    const auto numbers =
        gpu.upload(std::array{NAN, -INFINITY, -1e-9F, 0.0F, std::nextafter(1.0F, 0.0F), 1.0F});
    EXPECT_THAT(numbers.histogram(2, 0, 1), ElementsAre(1, 1));
}

TEST_F(Histograms, RefuseBinsThatHoldNothing) {
    const auto numbers = cell(1.0F);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.histogram(0, 0, 1), "bins, not 0");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.histogram(4, 1, 1), "empty or endless");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.histogram(4, 0, NAN), "empty or endless");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, numbers.histogram_to(gpu.allocate<int>(4), 0, 1), "64-bit");
}

} // namespace
} // namespace gx::test
