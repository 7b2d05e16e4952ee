#include "whole_programs.hpp"

namespace gx::test {
namespace {

TEST_F(WholePrograms, HaveTheInstancesThatTheirHostCodeLaunches) {
    const Module module = gpu.compile(R"(
        #include <vector>
        enum class Op { add, multiply };
        namespace image {
        template <class T, int N = 3> __global__ void fill(T* out) { *out = N; }
        }
        template <Op op> __global__ void combine(int* out) { *out = op == Op::add ? 7 : 12; }
        template <class T> __global__ void twin(T* out) { *out = 1; }
        template <class T> __global__ void twin(T* out, T value) { *out = value; }
        template <class T> struct Filler {
            void run(T* out, int size) {
                switch (size) {
                case 8: image::fill<T, 8><<<1, 1>>>(out); break;
                }
            }
        };
        template <class T> void start(T* out) { twin<T><<<1, 1>>>(out, 2); }
        template void start<float>(float*);
        int main() {
            struct Local {};
            int* out;
            std::vector<bool*> buffers(1);
            cudaMalloc(&out, 4);
            image::fill<<<1, 1>>>(buffers[0]);
            for (int size : {8, 16}) Filler<int>().run(out, size);
            const auto combine_into = [](auto to) { combine<Op::multiply><<<dim3(1), 1>>>(to); };
            combine_into(out);
            twin<<<1, 1>>>(static_cast<Local*>(nullptr));
        })");
    std::vector<std::string> names;
    for (const gx_signature* kernel : module.kernels()) {
        names.emplace_back(kernel->text);
    }
    EXPECT_THAT(names, testing::UnorderedElementsAre(
                           "image::fill<bool, 3>(bool* out)", "image::fill<int, 8>(int* out)",
                           "combine<(Op)1>(int* out)", "twin<float>(float* out, float value)"));
    EXPECT_EQ(run_once(module["combine<Op::multiply>"]), 12);
    EXPECT_THAT(std::string(module.log()), HasSubstr("not instantiated"));
}

TEST_F(WholePrograms, GiveKernelsByAnySpelling) {
    const Module module = gpu.compile(R"(
        #include <stdint.h>
        enum class Op { Add, Mul };
        constexpr int wide = 4;
        __device__ int square(int x) { return x * x; }
        namespace image {
        template <class T, int N = 2> __global__ void k(int* out) { *out = N * sizeof(T); }
        template __global__ void k<unsigned char>(int*);
        template __global__ void k<unsigned char, 8>(int*);
        }
        namespace im = image;
        template <Op op> __global__ void pick(int* out) { *out = int(op); }
        template __global__ void pick<Op::Add>(int*);
        template __global__ void pick<Op::Mul>(int*);
        template <int (*F)(int)> __global__ void apply(int* out) { *out = F(3); }
        template __global__ void apply<square>(int*);)");
    EXPECT_EQ(run_once(module["pick<Op::Mul>"]), 1);
    EXPECT_EQ(run_once(module["k<uint8_t>"]), 2);
    EXPECT_EQ(run_once(module["im::k<uint8_t, 2 * wide>"]), 8);
    EXPECT_EQ(run_once(module["apply<square>"]), 9);
    EXPECT_EQ(run_once(module["apply<&square>"]), 9);
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, module["k<float>"], "instantiated");
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, module["k<nothing>"], "instantiated");
}

} // namespace
} // namespace gx::test
