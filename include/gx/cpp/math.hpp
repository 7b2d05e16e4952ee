#pragma once

#include "gx/cpp/algorithms.hpp"

// Any buffer will do, and so will a host range beside one. A matrix is a buffer with a shape.

namespace gx::blas {

struct ProductOptions {
    bool transpose_a = false;
    bool transpose_b = false;
    double alpha = 1;
    double beta = 0;

    std::uint32_t flags() const noexcept {
        return (transpose_a ? GX_TRANSPOSE_A : 0) | (transpose_b ? GX_TRANSPOSE_B : 0);
    }
};

/// c = alpha a b + beta c, row-major. A depth makes a batch.
inline void gemm(detail::AnyBuffer a, detail::AnyBuffer b, detail::AnyBuffer c,
                 ProductOptions options = {}, detail::AnyStream stream = {}) {
    check(gx_gemm(&c.described, &a.described, &b.described, options.flags(), options.alpha,
                  options.beta, stream.handle));
}

/// y = alpha a x + beta y.
inline void gemv(detail::AnyBuffer a, detail::AnyBuffer x, detail::AnyBuffer y,
                 ProductOptions options = {}, detail::AnyStream stream = {}) {
    check(gx_gemv(&y.described, &a.described, &x.described, options.flags(), options.alpha,
                  options.beta, stream.handle));
}

inline void dot_to(detail::AnyBuffer result, detail::AnyBuffer x, detail::AnyBuffer y,
                   detail::AnyStream stream = {}) {
    check(gx_dot(&result.described, &x.described, &y.described, stream.handle));
}

inline void nrm2_to(detail::AnyBuffer result, detail::AnyBuffer x, detail::AnyStream stream = {}) {
    check(gx_nrm2(&result.described, &x.described, stream.handle));
}

/// These two wait for their result.
template <class Derived, class T>
T dot(const detail::Algorithms<Derived, T>& x, detail::AnyBuffer y, detail::AnyStream stream = {}) {
    std::array<T, 1> result{};
    dot_to(result, static_cast<const Derived&>(x), y, stream);
    return result[0];
}

template <class Derived, class T>
T nrm2(const detail::Algorithms<Derived, T>& x, detail::AnyStream stream = {}) {
    std::array<T, 1> result{};
    nrm2_to(result, static_cast<const Derived&>(x), stream);
    return result[0];
}

/// y = alpha x + y.
inline void axpy(double alpha, detail::AnyBuffer x, detail::AnyBuffer y,
                 detail::AnyStream stream = {}) {
    check(gx_axpy(&y.described, alpha, &x.described, stream.handle));
}

/// x = alpha x.
inline void scal(double alpha, detail::AnyBuffer x, detail::AnyStream stream = {}) {
    check(gx_scal(&x.described, alpha, stream.handle));
}

} // namespace gx::blas

namespace gx::fft {

struct Options {
    std::uint32_t dimensions = 0; ///< 0 for all that the buffers have. The rest are a batch.
    bool unscaled = false;        ///< The inverse then does not divide by the number of points.
};

/// Rows of n real numbers give n / 2 + 1 complex ones.
inline void forward(detail::AnyBuffer signal, detail::AnyBuffer spectrum, Options options = {},
                    detail::AnyStream stream = {}) {
    check(gx_fft(&spectrum.described, &signal.described, options.dimensions, 0, stream.handle));
}

inline void inverse(detail::AnyBuffer spectrum, detail::AnyBuffer signal, Options options = {},
                    detail::AnyStream stream = {}) {
    check(gx_fft(&signal.described, &spectrum.described, options.dimensions,
                 GX_FFT_INVERSE | (options.unscaled ? GX_FFT_UNSCALED : 0), stream.handle));
}

} // namespace gx::fft
