#pragma once

#include "reflect/type.hpp"

#include <array>

// The work that a math library is given, once gx has checked it. NVIDIA's libraries take it on a
// GPU, and Eigen on the CPU device. Addresses are the device's, and strides count elements.

namespace gx::libraries {

using reflect::Number;

/// Row-major. With a batch stride of 0, the whole batch shares it.
struct Matrix {
    std::uint64_t address;
    std::int64_t row_stride;
    std::int64_t batch_stride;
    bool is_transposed = false;
};

/// c = alpha a b + beta c, where c has `rows` and `columns`.
struct Product {
    Number input;
    Number output;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t inner;
    std::int64_t batch;
    double alpha;
    double beta;
    Matrix a;
    Matrix b;
    Matrix c;
};

struct VectorWork {
    enum class Kind : std::uint8_t {
        dot,   ///< result = x . y
        norm,  ///< result = |x|
        axpy,  ///< y += alpha x
        scale, ///< y *= alpha
    };

    Kind kind;
    Number number;
    std::int64_t length;
    double alpha = 1;
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    std::uint64_t result = 0;
};

/// Unscaled transforms of dense data.
struct TransformShape {
    Number number;
    bool has_real_signal; ///< The spectrum's rows then have width / 2 + 1 elements.
    bool is_inverse;
    std::array<std::int64_t, 3> sizes; ///< The signal's width, height and depth, or 1 where unused.
    int dimensions;
    std::int64_t batch;

    auto operator<=>(const TransformShape&) const = default;
};

/// The inverse to a real signal may overwrite its input.
struct Transform {
    TransformShape shape;
    std::uint64_t input;
    std::uint64_t output;
};

} // namespace gx::libraries
