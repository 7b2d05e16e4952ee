#include "libraries/host_math.hpp"

#include "base/half.hpp"

#define EIGEN_MPL2_ONLY
#include <Eigen/Core>
#include <unsupported/Eigen/FFT>

namespace gx::libraries {
namespace {

using Complex = std::complex<double>;

/// Floats of any width in memory, read and written as doubles.
class Numbers {
public:
    Numbers(std::uint64_t address, Number type) : address_(address), type_(type) {}

    double get(std::int64_t index) const {
        switch (type_) {
        case Number::float16: return at<Float16>(index).value();
        case Number::bfloat16: return at<Eigen::bfloat16>(index);
        case Number::float32: return at<float>(index);
        default: return at<double>(index);
        }
    }

    void set(std::int64_t index, double value) const {
        switch (type_) {
        case Number::float16: at<Float16>(index) = Float16::from(value); break;
        case Number::bfloat16: at<Eigen::bfloat16>(index) = Eigen::bfloat16(value); break;
        case Number::float32: at<float>(index) = static_cast<float>(value); break;
        default: at<double>(index) = value;
        }
    }

    Eigen::VectorXd first(std::int64_t length) const {
        return Eigen::VectorXd::NullaryExpr(length, [&](Eigen::Index index) { return get(index); });
    }

private:
    template <class T>
    T& at(std::int64_t index) const {
        return reinterpret_cast<T*>(address_)[index];
    }

    std::uint64_t address_;
    Number type_;
};

std::int64_t index_in(const Matrix& matrix, std::int64_t item, Eigen::Index row,
                      Eigen::Index column) {
    const std::int64_t within =
        matrix.is_transposed ? column * matrix.row_stride + row : row * matrix.row_stride + column;
    return item * matrix.batch_stride + within;
}

Eigen::MatrixXd load(const Matrix& matrix, Number type, std::int64_t item, Eigen::Index rows,
                     Eigen::Index columns) {
    const Numbers numbers(matrix.address, type);
    return Eigen::MatrixXd::NullaryExpr(rows, columns, [&](Eigen::Index row, Eigen::Index column) {
        return numbers.get(index_in(matrix, item, row, column));
    });
}

/// Transforms every line of `length` elements that lie `stride` apart.
void transform_lines(std::vector<Complex>& data, std::int64_t length, std::int64_t stride,
                     bool is_inverse) {
    if (length == 1) {
        return;
    }
    Eigen::FFT<double> fft({}, Eigen::FFT<double>::Unscaled);
    std::vector<Complex> line(length);
    std::vector<Complex> result(length);
    for (std::int64_t number = 0; number < std::ssize(data) / length; ++number) {
        const std::int64_t first = number / stride * stride * length + number % stride;
        for (std::int64_t index = 0; index < length; ++index) {
            line[index] = data[first + index * stride];
        }
        if (is_inverse) {
            fft.inv(result.data(), line.data(), length);
        } else {
            fft.fwd(result.data(), line.data(), length);
        }
        for (std::int64_t index = 0; index < length; ++index) {
            data[first + index * stride] = result[index];
        }
    }
}

} // namespace

void run_on_host(const Product& product) {
    const Numbers c(product.c.address, product.output);
    for (std::int64_t item = 0; item < product.batch; ++item) {
        const Eigen::MatrixXd result =
            load(product.a, product.input, item, product.rows, product.inner) *
            load(product.b, product.input, item, product.inner, product.columns);
        for (Eigen::Index row = 0; row < product.rows; ++row) {
            for (Eigen::Index column = 0; column < product.columns; ++column) {
                // As in BLAS, what is multiplied by a factor of 0 is not read, and may be NaN.
                const std::int64_t index = index_in(product.c, item, row, column);
                c.set(index, (product.alpha != 0 ? product.alpha * result(row, column) : 0) +
                                 (product.beta != 0 ? product.beta * c.get(index) : 0));
            }
        }
    }
}

void run_on_host(const VectorWork& work) {
    using enum VectorWork::Kind;
    const Numbers x(work.x, work.number);
    const Numbers y(work.y, work.number);
    const Numbers result(work.result, work.number);
    if (work.kind == dot) {
        return result.set(0, x.first(work.length).dot(y.first(work.length)));
    }
    if (work.kind == norm) {
        return result.set(0, x.first(work.length).stableNorm());
    }
    for (std::int64_t index = 0; index < work.length; ++index) {
        y.set(index, work.kind == axpy ? y.get(index) + work.alpha * x.get(index)
                                       : y.get(index) * work.alpha);
    }
}

void run_on_host(const Transform& transform) {
    const TransformShape& shape = transform.shape;
    const auto [width, height, depth] = shape.sizes;
    const std::int64_t rows = height * depth * shape.batch;
    const bool reads_reals = shape.has_real_signal && !shape.is_inverse;
    const bool writes_reals = shape.has_real_signal && shape.is_inverse;
    const std::int64_t kept = shape.has_real_signal ? width / 2 + 1 : width;

    const Numbers input(transform.input, shape.number);
    const std::int64_t columns_in = writes_reals ? kept : width;
    std::vector<Complex> data(rows * width);
    for (std::int64_t index = 0; index < rows * columns_in; ++index) {
        data[index / columns_in * width + index % columns_in] =
            reads_reals ? input.get(index)
                        : Complex(input.get(2 * index), input.get(2 * index + 1));
    }

    transform_lines(data, depth, width * height, shape.is_inverse);
    transform_lines(data, height, width, shape.is_inverse);
    // By now, each row of a real signal's spectrum mirrors itself.
    for (std::int64_t row = 0; writes_reals && row < rows; ++row) {
        for (std::int64_t column = kept; column < width; ++column) {
            data[row * width + column] = std::conj(data[(row + 1) * width - column]);
        }
    }
    transform_lines(data, width, 1, shape.is_inverse);

    const Numbers output(transform.output, shape.number);
    const std::int64_t columns_out = reads_reals ? kept : width;
    for (std::int64_t index = 0; index < rows * columns_out; ++index) {
        const Complex value = data[index / columns_out * width + index % columns_out];
        output.set(writes_reals ? index : 2 * index, value.real());
        if (!writes_reals) {
            output.set(2 * index + 1, value.imag());
        }
    }
}

} // namespace gx::libraries
