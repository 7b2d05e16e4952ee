#include "math_test.hpp"

namespace gx::test {
namespace {

/// Its numbers are small and whole, so that every result is exact.
template <class T>
struct Matrix {
    Matrix(const Context& gpu, std::size_t rows, std::size_t columns, std::size_t batch,
           bool is_transposed, std::uint64_t seed)
        : extent{is_transposed ? rows : columns, is_transposed ? columns : rows, batch},
          transposed(is_transposed), host(samples<T>(rows * columns * batch, seed)),
          whole(gpu.allocate_pitched<T>({extent.width + 1, extent.height + 2, batch})),
          device(whole.region(extent, 1, 1)) {
        whole.fill(NAN);
        device.upload(host);
    }

    T& at(std::size_t item, std::size_t row, std::size_t column) {
        const std::size_t first = item % extent.depth * extent.width * extent.height;
        return host[first +
                    (transposed ? column * extent.width + row : row * extent.width + column)];
    }

    Extent extent;
    bool transposed;
    std::vector<T> host;
    PitchedBuffer<T> whole;
    PitchedSpan<T> device;
};

class Blas : public MathTest {
protected:
    template <class T>
    void check_product(std::size_t rows, std::size_t columns, std::size_t inner, std::size_t batch,
                       blas::ProductOptions options) const {
        Matrix<T> a(gpu, rows, inner, batch, options.transpose_a, 1);
        Matrix<T> b(gpu, inner, columns, rows % 2 == 0 ? batch : 1, options.transpose_b, 2);
        Matrix<T> c(gpu, rows, columns, batch, false, 3);
        blas::gemm(a.device, b.device, c.device, options);
        for (std::size_t index = 0; index < c.host.size(); ++index) {
            const std::size_t item = index / (rows * columns);
            double total = 0;
            for (std::size_t k = 0; k < inner; ++k) {
                total += a.at(item, index / columns % rows, k) * b.at(item, k, index % columns);
            }
            c.host[index] = static_cast<T>(options.alpha * total + options.beta * c.host[index]);
        }
        EXPECT_TRUE(are_same(c.device.to_vector(), c.host))
            << rows << " x " << columns << " x " << inner << ", flags " << options.flags();
        EXPECT_TRUE(std::isnan(c.whole.to_vector().front()));
    }
};

TEST_F(Blas, GemmMatchesItsDefinition) {
    std::mt19937 random(1);
    for (unsigned round = 0; round < 40; ++round) {
        const blas::ProductOptions options{(round & 1) != 0, (round & 2) != 0, 2, round % 3 * -0.5};
        const auto size = [&] { return random() % 40; };
        const std::array sizes = {size() + 1, size() + 1, round < 4 ? 0 : size(), size() % 3 + 1};
        std::apply([&](auto... each) { check_product<float>(each..., options); }, sizes);
        std::apply([&](auto... each) { check_product<double>(each..., options); }, sizes);
    }
}

TEST_F(Blas, HalvesAreAddedUpAsFloats) {
    const auto ones = gpu.upload(std::vector(4096, half_of(1)));
    const auto narrow = cell(Half{0x7E00});
    const auto wide = cell(NAN);
    blas::gemm(ones.reshape({4096, 1}), ones.reshape({1, 4096}), narrow.reshape({1, 1}));
    blas::gemv(ones.slice(0, 4095).reshape({4095, 1}), ones.slice(0, 4095), wide);
    EXPECT_EQ(value_of(narrow).bits, half_of(4096).bits);
    EXPECT_EQ(value_of(wide), 4095);
    EXPECT_EQ(blas::dot(ones, ones).bits, half_of(4096).bits);
    EXPECT_EQ(blas::nrm2(ones).bits, half_of(64).bits);
}

TEST_F(Blas, AMatrixMayBeSquaredInPlace) {
    const auto numbers = gpu.upload(std::array<float, 4>{1, 2, 3, 4});
    const PitchedSpan<float> matrix = numbers.reshape({2, 2});
    blas::gemm(matrix, matrix, matrix);
    EXPECT_THAT(numbers.to_vector(), ElementsAre(7, 10, 15, 22));
}

TEST_F(Blas, VectorsMatchTheirDefinitions) {
    const Stream stream = gpu.create_stream();
    for (const std::size_t length : {0, 1, 1001}) {
        const std::vector<double> x = samples<double>(length, 1);
        std::vector<double> y = samples<double>(length, 2);
        const auto on_device = gpu.upload(y);
        EXPECT_EQ(blas::dot(on_device, x, stream),
                  std::inner_product(x.begin(), x.end(), y.begin(), 0.0));
        EXPECT_NEAR(blas::nrm2(on_device, stream),
                    std::sqrt(std::inner_product(y.begin(), y.end(), y.begin(), 0.0)), 1e-10);
        blas::axpy(3, x, on_device, stream);
        blas::scal(-0.5, on_device, stream);
        stream.synchronize();
        std::ranges::transform(x, y, y.begin(),
                               [](double a, double b) { return -0.5 * (3 * a + b); });
        EXPECT_TRUE(are_same(on_device.to_vector(), y));
    }
}

TEST_F(Blas, AMismatchNamesBothSides) {
    const auto a = gpu.allocate_pitched<float>({3, 2});
    const auto flat = gpu.allocate<float>(6);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, blas::gemm(a, a, a), "2 x 3 by 2 x 3");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, blas::gemm(a, a, a, {.transpose_b = true}),
                   "2 x 3 and 3 x 2 once transposed", "does not fit 2 x 3");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, blas::gemm(a, flat, a), "matrix b", "Reshape");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, blas::gemv(a, flat, flat), "2 x 3 by 6 x 1");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, blas::axpy(1, flat, gpu.allocate<double>(6)),
                   "float with double");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, blas::scal(2, flat.as<int>()), "was given int");
    const Stream stream = gpu.create_stream();
    EXPECT_REFUSED(GX_ERROR_STATE, stream.record_graph([&] { blas::scal(2, flat, stream); }),
                   "gx_scal");
}

} // namespace
} // namespace gx::test
