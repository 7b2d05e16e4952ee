/* Linear algebra and Fourier transforms. Part of gx/gx.h, which is the header to include.
 *
 * They take buffers and streams as the algorithms do, but cannot be recorded. On a GPU they load
 * cuBLAS or cuFFT on first use, and fail with GX_ERROR_UNAVAILABLE if that is missing. */

#define GX_TRANSPOSE_A 1
#define GX_TRANSPOSE_B 2

#define GX_FFT_INVERSE 1  /**< It divides by the number of points, to undo the forward one. */
#define GX_FFT_UNSCALED 2 /**< Leaves out that division. */

/* BLAS takes one of half, bfloat16, float and double. A matrix is a buffer with a shape, whose
 * height is its rows and whose width is its columns. */

/** c = alpha a b + beta c. A depth makes a batch, all of which shares a factor whose depth is 1.
 *  `c` may be of floats where `a` and `b` are of 16 bits. If `beta` is 0, `c` may hold anything. */
GX_API(2) gx_status gx_gemm(const gx_buffer* c, const gx_buffer* a, const gx_buffer* b,
                            uint32_t flags, double alpha, double beta, gx_stream stream);
/** y = alpha a x + beta y. The flags may be GX_TRANSPOSE_A. */
GX_API(2) gx_status gx_gemv(const gx_buffer* y, const gx_buffer* a, const gx_buffer* x,
                            uint32_t flags, double alpha, double beta, gx_stream stream);
/** Sets the one element of `target` to the sum of the products of the elements. */
GX_API(2) gx_status gx_dot(const gx_buffer* target, const gx_buffer* x, const gx_buffer* y,
                           gx_stream stream);
/** Sets the one element of `target` to the Euclidean length. */
GX_API(2) gx_status gx_nrm2(const gx_buffer* target, const gx_buffer* x, gx_stream stream);
/** y = alpha x + y. */
GX_API(2) gx_status gx_axpy(const gx_buffer* y, double alpha, const gx_buffer* x, gx_stream stream);
/** x = alpha x. */
GX_API(2) gx_status gx_scal(const gx_buffer* x, double alpha, gx_stream stream);

/** Transforms a signal of floats, doubles or pairs of them into a spectrum of pairs, or back. Rows
 *  of n real numbers go with n / 2 + 1 pairs. It works along the first `dimensions` of width,
 * height and depth, and the rest are a batch. 0 means all that the buffers have. The input is kept,
 * unless it is the target too. */
GX_API(2) gx_status gx_fft(const gx_buffer* target, const gx_buffer* input, uint32_t dimensions,
                           uint32_t flags, gx_stream stream);
