// Sources as they are written for nvcc. tests/compiler has the errors that they can give.
#include "whole_programs.hpp"

namespace gx::test {
namespace {

TEST_F(WholePrograms, RunTheirKernels) {
    const Module module = gpu.compile(R"source(
        #include <iostream>
        #include <vector>
        #include <windows.h>
        #include <cublas_v2.h>
        #include "texture_fetch_functions.h"
        #include <memory.h>
        #include <time.h>
        #include "helper.h"
        using namespace std;
        int launches;
        vector<string> names{"}", R"x(#if ")x"};
        const float half_step = 0.5f, back = -half_step;
        enum Mode { slow, fast } mode = fast;
        extern "C" {
        void report(const char*);
        __global__ void answer(int* out) { *out = twice(Box(20).n) - 2 * back + fast; }
        }
        #ifdef _DEBUG
        void start(int* out, bool is_checked) {
        #else
        void start(int* out) {
        #endif
            cudaMemset(out, 0, 4);
            answer<<<1, 1>>>(out);
        }
        int main() { cout << blocks_for(++launches) << endl; })source",
                                      {.headers = {{"helper.h", R"(
        #pragma once
        #include <string>
        #define BOTH __host__ __device__
        inline int blocks_for(int n) { return (n + 255) / 256; }
        inline BOTH int twice(int n) { return 2 * n; }
        struct Box {
            int n;
            static int count;
            Box() : n(rand()) {}
            BOTH explicit Box(int value) : n(value) {}
            __host__ std::string show() const { return std::to_string(n); }
        };)"}}});
    EXPECT_EQ(run_once(module["answer"]), 42);
    EXPECT_THAT(std::string(module.log()),
                AllOf(HasSubstr("host code set aside: main, start"), HasSubstr("iostream")));
}

TEST_F(WholePrograms, KeepTheLayoutsOfClassesWithHostMembers) {
    // The members' bodies are all that differs between the two.
    const auto sizes_with = [&](const std::string& space) {
        const Module module = gpu.compile("#define SPACE " + space + R"(
            struct Shape { SPACE virtual void show() const {} char tag; };
            struct Ended { SPACE virtual ~Ended() { tag = 0; } char tag; };
            struct Made { SPACE Made(int n) : number(n) {} int number; char tag; };
            struct Copied { SPACE void operator=(const Copied&) { tag = 1; } int number; char tag; };
            struct Freed { SPACE ~Freed() { tag = 1; } int number; char tag; };
            struct Plain { SPACE void show() {} int number; char tag; };
            template <class Base> struct With : Base { char more; };
            __global__ void sizes(int* out, With<Freed>* unused) {
                const size_t all[] = {sizeof(With<Shape>), sizeof(With<Ended>), sizeof(With<Made>),
                    sizeof(With<Copied>), sizeof(With<Freed>), sizeof(With<Plain>)};
                for (size_t size : all) *out++ = size;
            }
            __global__ void by_value(With<Freed> freed, int* out) { *out = freed.more; })");
        std::array<int, 6> sizes{};
        module["sizes"].run(one_thread, sizes, nullptr);
        return sizes;
    };
    const std::array<int, 6> sizes = sizes_with("");
    EXPECT_EQ(sizes, sizes_with("__device__"));
    EXPECT_THAT(std::span(sizes).first(2), ElementsAre(16, 16));
}

TEST_F(WholePrograms, MayPointToHostTypesAndHaveHelpersThatNoKernelCalls) {
    EXPECT_EQ(answer_of(R"(
        #include <string>
        #include <vector>
        class Log { std::ofstream file; };
        struct Named { char tag; std::string name; std::vector<float> all; std::shared_ptr<Log> log; };
        static_assert(sizeof(Named) == 8 + 32 + 24 + 16, "");
        struct Settings { Settings() {} int scale; FILE* file; Log* log; std::vector<int>* all; };
        __constant__ Settings settings;
        struct Pair {
            int a, b;
            __host__ __device__ void show() const { std::cout << a; }
            __host__ __device__ int sum() const;
        };
        int Pair::sum() const { return a + b; }
        constexpr int square(int n) { return n * n; }
        __global__ void answer(int* out) { *out = Pair{sizeof settings, square(3)}.sum(); })"),
              41);
}

TEST_F(WholePrograms, MayTakeTypesFromInsideAClassOfTheHosts) {
    EXPECT_EQ(answer_of(R"(
        #include <map>
        struct Owned { Owned() : n(rand()) {} ~Owned() { n = 0; } int n; };
        struct Holder { Holder() {} virtual ~Holder() { puts(""); } Owned owned; };
        class Solver;
        class Solver {
        public:
            struct Step { int size = 3; } step;
            static const int order = 4;
            void run();
        private:
            std::map<int, int> history;
        };
        __global__ void answer(int* out) { *out = Solver::Step().size * Solver::order + sizeof(Holder); })"),
              28);
}

TEST_F(WholePrograms, MayBeInTheDialectThatNvccTakes) {
    EXPECT_EQ(answer_of(R"(
        #define LARGER(a, b) ({ __typeof__(a) x = (a); __typeof__(b) y = (b); x > y ? x : y; })
        struct Pair { int first, second; };
        __global__ void answer(int* out) {
            struct Local { int ten() { return 10; } };
            const auto twice = [](auto n) { return 2 * n; };
            const Pair named{.first = 100, .second = 200};
            register int2 pair = (int2){1, 3};
            __asm__ __volatile__("");
            *out = LARGER(*out, LARGER(pair.x, pair.y)) + twice(Local().ten()) + named.second;
        })"),
              223);
}

TEST_F(WholePrograms, MayNameHostFunctionsWithoutCallingThem) {
    EXPECT_EQ(answer_of(R"(
        template <class T> struct HasSize {
            template <class U> static int test(decltype(&U::size));
            template <class U> static char test(...);
            enum { value = sizeof(test<T>(0)) == sizeof(int) };
        };
        template <class T> struct Shown { void show(T) {} };
        template <class T> struct Box : Shown<T> { using Shown<T>::show; T size; };
        __global__ void answer(int* out) { *out = 10 * HasSize<Box<int>>::value + HasSize<int>::value; })"),
              10);
}

TEST_F(WholePrograms, MayMakeKernelsAndLaunchersInOneMacro) {
    EXPECT_EQ(answer_of(R"(
        #define KERNEL(name, ...) \
            __global__ void name(int* out) { *out = __VA_ARGS__; } \
            void start_##name(int* out) { puts(#name); name<<<1, 1>>>(out); }
        KERNEL(answer, 3 <<
                       2))"),
              12);
}

TEST_F(WholePrograms, HaveTheNamesThatNvccGives) {
    EXPECT_EQ(answer_of(R"(
        #if !defined(__linux__) && !defined(_WIN32)
        #error "There is no macro for the system."
        #endif
        __global__ void answer(int* out) {
            const uint a = 1;
            const ushort b = 2;
            const ssize_t c = -INFINITY < *out;
            const float x = 2 + *out;
            static_assert(sizeof pow(x, 3.0) == 8 && sizeof pow(x, x) == 4 && sizeof sqrt(a) == 8, "");
            *out = a + b + c + uint8_t(pow(x, 3.0) + 0.5) + std::max(100, *out) + fmax(x, 1000.0);
        })"),
              1112);
}

TEST_F(WholePrograms, MayHaveTheirOwnIntegerTypesAndConstants) {
    EXPECT_EQ(answer_of(R"(
        #include <cuda.h>
        typedef unsigned long uint64_t;
        typedef unsigned short uint;
        const int FLT_MAX = 100;
        __device__ uint32_t before = 0;
        typedef unsigned int uint32_t;
        __device__ int kind(unsigned long) { return 10; }
        __device__ int kind(unsigned long long) { return 20; }
        __global__ void answer(int* out) { *out = FLT_MAX + kind(uint64_t()) + sizeof(uint); })"),
              112);
}

TEST_F(WholePrograms, AreRelocatableIfTheyUseTheDeviceRuntime) {
    EXPECT_EQ(run_once(gpu.compile(R"(
        __global__ void leaf(int* out) { *out = 7; }
        __global__ void answer(int* out) {
            cudaStream_t side;
            cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
            leaf<<<1, 1, 0, side>>>(out);
            cudaStreamDestroy(side);
        })")["answer"]),
              7);
    EXPECT_EQ(answer_of(R"(
        __global__ void answer(int* out) {
            void* memory = nullptr;
            *out = cudaMalloc(&memory, 16) == cudaSuccess && memory != nullptr;
            cudaFree(memory);
        })"),
              1);
}

TEST_F(WholePrograms, CanBeLinked) {
    const Module module = gpu.link(
        {LinkInput::source("a.cu", "__host__ __device__ int five() { return 5; } int main() {}"),
         LinkInput::source("b.cu", "__host__ __device__ int five(); int calls;\n"
                                   "__global__ void answer(int* out) { *out = five(); }")});
    EXPECT_EQ(run_once(module["answer"]), 5);
}

TEST_F(WholePrograms, AreRefusedIfTheyMustCompileAsWritten) {
    EXPECT_REFUSED(GX_ERROR_COMPILE, gpu.compile("int main() {}", {.as_written = true}),
                   "as written", "(1): error");
}

} // namespace
} // namespace gx::test
