#include "math_test.hpp"

#include <numbers>

namespace gx::test {
namespace {

using Complex = std::complex<double>;

/// The definition, for the first `columns` of each row. Beyond `dimensions`, places stay apart.
std::vector<Complex> spectrum_of(const std::vector<Complex>& signal, Extent extent,
                                 std::size_t dimensions, std::size_t columns) {
    const std::array sizes = {extent.width, extent.height, extent.depth};
    std::vector<Complex> spectrum;
    for (std::size_t frequency = 0; frequency < signal.size(); ++frequency) {
        Complex total = 0;
        for (std::size_t point = 0; point < signal.size(); ++point) {
            double turns = 0;
            bool is_same_item = true;
            for (std::size_t axis = 0, step = 1; axis < 3; step *= sizes.at(axis++)) {
                const std::size_t size = sizes.at(axis);
                const std::size_t k = frequency / step % size;
                const std::size_t n = point / step % size;
                turns +=
                    axis < dimensions ? static_cast<double>(k * n) / static_cast<double>(size) : 0;
                is_same_item = is_same_item && (axis < dimensions || k == n);
            }
            total +=
                is_same_item ? signal[point] * std::polar(1.0, -2 * std::numbers::pi * turns) : 0;
        }
        if (frequency % extent.width < columns) {
            spectrum.push_back(total);
        }
    }
    return spectrum;
}

template <class T>
double distance(const std::vector<T>& found, const std::vector<Complex>& expected) {
    double squares = 0;
    for (std::size_t index = 0; index < expected.size(); ++index) {
        squares += std::norm(Complex(found.at(index)) - expected[index]);
    }
    return std::sqrt(squares / static_cast<double>(expected.size()));
}

class Fft : public MathTest {
protected:
    template <class Real, class Sample>
    void check(Extent extent, std::uint32_t dimensions) const {
        SCOPED_TRACE(testing::Message() << extent.width << " x " << extent.height << " x "
                                        << extent.depth << " along " << dimensions);
        const std::size_t count = extent.width * extent.height * extent.depth;
        const std::vector<Real> parts = samples<Real>(2 * count);
        std::vector<Sample> host(count);
        std::memcpy(static_cast<void*>(host.data()), parts.data(), count * sizeof(Sample));
        const std::vector<Complex> exact(host.begin(), host.end());
        const std::size_t columns =
            std::is_same_v<Real, Sample> ? extent.width / 2 + 1 : extent.width;
        const std::vector<Complex> expected = spectrum_of(exact, extent, dimensions, columns);
        const double tolerance = sizeof(Real) == sizeof(float) ? 1e-3 : 1e-9;

        const auto signal = gpu.allocate_pitched<Sample>(extent);
        const auto spectrum = gpu.allocate<std::complex<Real>>(expected.size());
        signal.upload(host);
        fft::forward(signal, spectrum, {dimensions});
        signal.fill({});
        fft::inverse(spectrum, signal, {dimensions});
        EXPECT_LT(distance(spectrum.to_vector(), expected), tolerance);
        EXPECT_LT(distance(signal.to_vector(), exact), tolerance);
    }
};

TEST_F(Fft, MatchesItsDefinitionAndComesBack) {
    // Together these are more than the plans that a device keeps.
    for (const Extent extent :
         {Extent{1}, {2}, {61}, {7, 4}, {8, 3}, {1, 5}, {4, 3, 5}, {5, 1, 2}}) {
        for (const std::uint32_t dimensions : {1, 2, 3}) {
            check<float, float>(extent, dimensions);
            check<double, double>(extent, dimensions);
            check<float, std::complex<float>>(extent, dimensions);
            check<double, Complex>(extent, dimensions);
        }
    }
}

TEST_F(Fft, WorksInPlaceUnscaledAndOnAnUnevenSlice) {
    const auto data = gpu.upload(std::vector<Complex>{1, 0, 0, 0});
    fft::forward(data, data);
    EXPECT_LT(distance(data.to_vector(), {1, 1, 1, 1}), 1e-12);
    fft::inverse(data, data, {.unscaled = true});
    EXPECT_LT(distance(data.to_vector(), {4, 0, 0, 0}), 1e-12);
    fft::forward(gpu.upload(std::array<double, 7>{9, 1, 1, 1, 1, 1, 1}).slice(1, 6), data);
    EXPECT_LT(distance(data.to_vector(), {6, 0, 0, 0}), 1e-12);
    fft::forward(data.slice(0, 0), data.slice(0, 0));
}

TEST_F(Fft, RefusesSidesThatDoNotGoTogether) {
    const auto signal = gpu.allocate<float>(8);
    const auto spectrum = gpu.allocate<std::complex<float>>(8);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, fft::forward(signal, spectrum), "8 x 1 x 1", "n / 2 + 1");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, fft::forward(signal, signal), "pairs of floats",
                   "holds float");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, fft::forward(signal.as<int>(), spectrum), "was given int");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, fft::forward(spectrum, spectrum, {4}), "not 4");
}

} // namespace
} // namespace gx::test
