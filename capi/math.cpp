#include "buffers.hpp"

#include "libraries/blas.hpp"
#include "libraries/fft.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

libraries::ProductOptions product_options(std::uint32_t flags, double alpha, double beta) {
    return {(flags & GX_TRANSPOSE_A) != 0, (flags & GX_TRANSPOSE_B) != 0, alpha, beta};
}

} // namespace

gx_status gx_gemm(const gx_buffer* c, const gx_buffer* a, const gx_buffer* b, uint32_t flags,
                  double alpha, double beta, gx_stream stream) {
    return guarded([&] {
        require_flags(flags, GX_TRANSPOSE_A | GX_TRANSPOSE_B);
        libraries::gemm(read_buffer(c, "c"), read_buffer(a, "a"), read_buffer(b, "b"),
                        product_options(flags, alpha, beta), object_or_null(stream).get());
    });
}

gx_status gx_gemv(const gx_buffer* y, const gx_buffer* a, const gx_buffer* x, uint32_t flags,
                  double alpha, double beta, gx_stream stream) {
    return guarded([&] {
        require_flags(flags, GX_TRANSPOSE_A);
        libraries::gemv(read_buffer(y, "y"), read_buffer(a, "a"), read_buffer(x, "x"),
                        product_options(flags, alpha, beta), object_or_null(stream).get());
    });
}

gx_status gx_dot(const gx_buffer* target, const gx_buffer* x, const gx_buffer* y,
                 gx_stream stream) {
    return guarded([&] {
        libraries::dot(read_buffer(target, "target"), read_buffer(x, "x"), read_buffer(y, "y"),
                       object_or_null(stream).get());
    });
}

gx_status gx_nrm2(const gx_buffer* target, const gx_buffer* x, gx_stream stream) {
    return guarded([&] {
        libraries::nrm2(read_buffer(target, "target"), read_buffer(x, "x"),
                        object_or_null(stream).get());
    });
}

gx_status gx_axpy(const gx_buffer* y, double alpha, const gx_buffer* x, gx_stream stream) {
    return guarded([&] {
        libraries::axpy(read_buffer(y, "y"), alpha, read_buffer(x, "x"),
                        object_or_null(stream).get());
    });
}

gx_status gx_scal(const gx_buffer* x, double alpha, gx_stream stream) {
    return guarded(
        [&] { libraries::scal(read_buffer(x, "x"), alpha, object_or_null(stream).get()); });
}

gx_status gx_fft(const gx_buffer* target, const gx_buffer* input, uint32_t dimensions,
                 uint32_t flags, gx_stream stream) {
    return guarded([&] {
        require_flags(flags, GX_FFT_INVERSE | GX_FFT_UNSCALED);
        libraries::fft(read_buffer(target, "target"), read_buffer(input, "input"),
                       {dimensions, (flags & GX_FFT_INVERSE) != 0, (flags & GX_FFT_UNSCALED) != 0},
                       object_or_null(stream).get());
    });
}
