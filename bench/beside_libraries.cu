// Times gx's BLAS and FFT beside direct calls of cuBLAS and cuFFT. bench/run.py builds it with
// nvcc.

#include "timing.cuh"

#include <cublas_v2.h>
#include <cufft.h>

namespace {

class Comparison {
public:
    Comparison() {
        require_success(cublasCreate(&blas_));
        require_success(cublasSetStream(blas_, native_));
        a_.fill_uniform(1);
        b_.fill_uniform(2);
    }

    void run() {
        compare_products();
        compare_vectors();
        compare_transforms();
    }

private:
    static constexpr int length = 1 << 29;
    static constexpr float one = 1;
    static constexpr float zero = 0;

    template <class T = float>
    static gx::PitchedSpan<T> matrix(gx::DeviceSpan<float> memory, std::size_t width,
                                     std::size_t height, std::size_t depth = 1) {
        return memory.as<T>().slice(0, width * height * depth).reshape({width, height, depth});
    }

    void compare_products() {
        constexpr int n = 3072;
        compare(
            "gemm, 3072 × 3072 floats",
            [&] {
                gx::blas::gemm(matrix(a_, n, n), matrix(b_, n, n), matrix(c_, n, n), {}, stream_);
            },
            [&] {
                return cublasSgemm(blas_, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n,
                                   &zero, c, n);
            });

        constexpr int m = 8192;
        const auto halves = matrix<gx::Half>(b_, m, m);
        halves.fill_uniform(3);
        compare(
            "gemm, 8192 × 8192 halves",
            [&] { gx::blas::gemm(halves, halves, matrix(c_, m, m), {}, stream_); },
            [&] {
                return cublasGemmEx(blas_, CUBLAS_OP_N, CUBLAS_OP_N, m, m, m, &one, b, CUDA_R_16F,
                                    m, b, CUDA_R_16F, m, &zero, c, CUDA_R_32F, m,
                                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
            });
        b_.fill_uniform(2);

        constexpr int k = 256;
        constexpr int batch = 1536;
        compare(
            "gemm, 1536 of 256 × 256 floats",
            [&] {
                gx::blas::gemm(matrix(a_, k, k, batch), matrix(b_, k, k, batch),
                               matrix(c_, k, k, batch), {}, stream_);
            },
            [&] {
                return cublasSgemmStridedBatched(blas_, CUBLAS_OP_N, CUBLAS_OP_N, k, k, k, &one, b,
                                                 k, k * k, a, k, k * k, &zero, c, k, k * k, batch);
            });

        constexpr int rows = 16384;
        constexpr int columns = length / rows;
        compare(
            "gemv, 16384 × 32768 floats",
            [&] {
                gx::blas::gemv(matrix(a_, columns, rows), b_.slice(0, columns), c_.slice(0, rows),
                               {}, stream_);
            },
            [&] {
                return cublasSgemv(blas_, CUBLAS_OP_T, columns, rows, &one, a, columns, b, 1, &zero,
                                   c, 1);
            });
    }

    void compare_vectors() {
        compare(
            "axpy, 512 Mi floats", [&] { gx::blas::axpy(1, a_, c_, stream_); },
            [&] { return cublasSaxpy(blas_, length, &one, a, 1, c, 1); });
        compare(
            "scal, 512 Mi floats", [&] { gx::blas::scal(0.5, c_, stream_); },
            [&, half = 0.5F] { return cublasSscal(blas_, length, &half, c, 1); });
        require_success(cublasSetPointerMode(blas_, CUBLAS_POINTER_MODE_DEVICE));
        compare(
            "dot, 512 Mi floats", [&] { gx::blas::dot_to(c_.slice(0, 1), a_, b_, stream_); },
            [&] { return cublasSdot(blas_, length, a, 1, b, 1, c); });
        compare(
            "nrm2, 512 Mi floats", [&] { gx::blas::nrm2_to(c_.slice(0, 1), a_, stream_); },
            [&] { return cublasSnrm2(blas_, length, a, 1, c); });
    }

    void compare_transforms() {
        constexpr int n = 8192;
        const auto signal = matrix<float2>(a_, n, n);
        const auto spectrum = matrix<float2>(c_, n, n);
        const auto half_spectrum = matrix<float2>(c_, n + 1, n);
        auto* const in = reinterpret_cast<cufftComplex*>(a);
        auto* const out = reinterpret_cast<cufftComplex*>(c);
        const cufftHandle complex = plan(n, n, CUFFT_C2C);
        const cufftHandle real = plan(n, 2 * n, CUFFT_R2C);
        const auto invert = [&] { return cufftExecC2C(complex, in, out, CUFFT_INVERSE); };
        compare(
            "FFT, 8192 × 8192 complex", [&] { gx::fft::forward(signal, spectrum, {}, stream_); },
            [&] { return cufftExecC2C(complex, in, out, CUFFT_FORWARD); });
        compare(
            "FFT, 8192 × 16384 real",
            [&] { gx::fft::forward(matrix(a_, 2 * n, n), half_spectrum, {}, stream_); },
            [&] { return cufftExecR2C(real, a, out); });
        compare(
            "Inverse FFT, complex, unscaled",
            [&] { gx::fft::inverse(signal, spectrum, {.unscaled = true}, stream_); }, invert);
        compare(
            "Inverse FFT, complex, which only gx scales",
            [&] { gx::fft::inverse(signal, spectrum, {}, stream_); }, invert, double{n} * n);
    }

    cufftHandle plan(int rows, int columns, cufftType type) const {
        cufftHandle made = 0;
        require_success(cufftPlan2d(&made, rows, columns, type));
        require_success(cufftSetStream(made, native_));
        return made;
    }

    /// Both must leave the same first number in `c_`, once gx's is multiplied by `factor`.
    void compare(const char* name, const std::function<void()>& with_gx,
                 const std::function<int()>& directly, double factor = 1) {
        const auto first_after = [&](int round, const char* who,
                                     const std::function<void()>& call) {
            c_.slice(0, 1).fill(1);
            gpu_.synchronize();
            time_once(round >= 0, name, who, stream_, call);
            return double{c_.slice(0, 1).to_vector().front()};
        };
        for (int round = -2; round < rounds; ++round) {
            const double from_gx = factor * first_after(round, "gx C++", with_gx);
            const double direct =
                first_after(round, "direct", [&] { require_success(directly()); });
            if (!(std::abs(from_gx - direct) <= 1e-3 * direct)) {
                throw std::runtime_error(std::string("gx and the direct call disagree on ") + name);
            }
        }
    }

    const gx::Context gpu_{"cuda:0"};
    const gx::Stream stream_ = gpu_.create_stream();
    const cudaStream_t native_ = static_cast<cudaStream_t>(stream_.native());
    const gx::Buffer<float> a_ = gpu_.allocate<float>(length);
    const gx::Buffer<float> b_ = gpu_.allocate<float>(length);
    const gx::Buffer<float> c_ = gpu_.allocate<float>(length);
    float* const a = a_.device_pointer();
    float* const b = b_.device_pointer();
    float* const c = c_.device_pointer();
    cublasHandle_t blas_ = nullptr;
};

} // namespace

int main() {
    Comparison().run();
}
