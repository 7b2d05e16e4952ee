#include "cpu/api.hpp"
#include "cpu/source.hpp"

#include <xmmintrin.h>

namespace gx::testing_cpu {
namespace {

template <class... Parts>
auto says(Parts... parts) {
    return testing::AllOf(testing::HasSubstr(parts)...);
}

class Faults : public testing::Test, public Device {
protected:
    Faults() : Device(cpu::api()) { load(ptx_of("faults.cu", "-lineinfo")); }

    /// Reports how a kernel ends, and then starts afresh.
    template <class... Arguments>
    std::string end_of(const char* name, const Shape& shape, Arguments... arguments) {
        launch(name, shape, arguments...);
        std::string report = outcome();
        check(api.DevicePrimaryCtxRelease(0));
        check(api.DevicePrimaryCtxRetain(&context, 0));
        stream = new_stream();
        load(ptx_of("faults.cu", "-lineinfo"));
        return report;
    }
};

TEST_F(Faults, AnOverrunNamesItsLineThreadAndAllocation) {
    EXPECT_THAT(end_of("write_own", linear(2, 17), allocate(132)),
                says("CUDA_ERROR_ILLEGAL_ADDRESS", "'write_own' wrote 4 bytes out of bounds",
                     "faults.cu:4,", "block (1, 0, 0), thread (16, 0, 0)",
                     "0 bytes past the end of an allocation of 132 bytes"));
    EXPECT_EQ(end_of("write_own", linear(3, 11), allocate(132)), "CUDA_SUCCESS");
    EXPECT_THAT(end_of("write_own", {}, allocate(132) - 8), says("8 bytes before"));
    EXPECT_THAT(end_of("write_own", linear(1, 2), allocate(7)), says("4 bytes into"));
}

TEST_F(Faults, AFaultStaysUntilTheLastRelease) {
    launch("write_own", {}, CUdeviceptr{0});
    EXPECT_THAT(outcome(), says("null pointer"));
    check(api.DevicePrimaryCtxRetain(&context, 0));
    check(api.DevicePrimaryCtxRelease(0));
    EXPECT_THAT(outcome(), says("null pointer"));
    EXPECT_EQ(Device(api, 1).outcome(), "CUDA_SUCCESS");
}

TEST_F(Faults, BadPointers) {
    EXPECT_THAT(end_of("write_own", {}, allocate(16) + 2), says("CUDA_ERROR_MISALIGNED_ADDRESS"));
    EXPECT_THAT(end_of("write_own", {}, symbol("setting")), says("read-only", "'setting'"));
    int on_host = 0;
    EXPECT_THAT(end_of("add_atomically", {}, &on_host), says("out of bounds", "faults.cu:8"));
    const CUdeviceptr freed = allocate(1 << 20);
    check(api.MemFree(freed));
    EXPECT_THAT(end_of("write_own", {}, freed), says("that has been freed"));
}

TEST_F(Faults, SharedAndLocalOverruns) {
    EXPECT_EQ(end_of("overrun_shared", linear(1, 1, 8), allocate(4), 103), "CUDA_SUCCESS");
    EXPECT_THAT(end_of("overrun_shared", linear(1, 1, 8), allocate(4), 4),
                says("faults.cu:14", "past the end of the shared variable", "first' of 16 bytes"));
    EXPECT_THAT(end_of("overrun_shared", linear(1, 1, 8), allocate(4), 200),
                says("past the end of the dynamic shared memory of 8 bytes"));
    EXPECT_THAT(end_of("overrun_local", {}, zeros<int>(1), 8),
                says("faults.cu:20", "local memory"));
}

TEST_F(Faults, AFailedAssertion) {
    EXPECT_THAT(end_of("demand_positive", {}, 0),
                says("CUDA_ERROR_ASSERT", "faults.cu:25", "value > 0"));
}

TEST_F(Faults, AStackOverflow) {
    EXPECT_THAT(end_of("recurse_for_ever", linear(1, 64), zeros<int>(1)),
                says("stack overflow", "faults.cu:29"));
}

TEST_F(Faults, BarriersThatCanNeverComplete) {
    EXPECT_THAT(end_of("wait_apart", linear(1, 64), 32),
                says("can never complete", "faults.cu:39", "barrier 1"));
    EXPECT_THAT(end_of("wait_apart", linear(1, 32), 16),
                says("can never complete", "faults.cu:38", "mask 0xffffffff"));
}

TEST_F(Faults, MisuseOfTheHeap) {
    EXPECT_THAT(end_of("misuse_heap", {}, true), says("not a live block", "faults.cu:49"));
    EXPECT_THAT(end_of("misuse_heap", {}, false), says("12 bytes", "has been freed"));
}

TEST_F(Faults, BadFunctionsTexturesAndSurfaces) {
    EXPECT_THAT(end_of("call", {}, allocate(4)), says("No function of this module"));
    EXPECT_THAT(end_of("sample", {}, allocate(4), CUtexObject{5}), says("used the texture 0x5"));
    const int texels[3] = {};
    const CUarray array =
        new_array({3, 0, 0, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST}, texels, 4);
    EXPECT_THAT(end_of("paint", linear(1, 4), new_surface(array)),
                says("surface out of bounds", "thread (3, 0, 0)"));
}

TEST_F(Faults, TheHostsFloatingPointModeIsNeitherUsedNorChanged) {
    const std::vector<float> operands{1, 0};
    const unsigned usual = _mm_getcsr();
    const unsigned unmasked =
        (usual & ~(_MM_EXCEPT_MASK | _MM_MASK_DIV_ZERO | _MM_MASK_INVALID | _MM_MASK_OVERFLOW));
    _mm_setcsr(unmasked);
    const CUdeviceptr values = upload(operands);
    launch("divide", linear(1, 1), values);
    const auto bits = download<unsigned>(values, 1);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(usual);
    EXPECT_EQ(after, unmasked);
    EXPECT_EQ(bits[0], 0x7F800000U);
}

} // namespace
} // namespace gx::testing_cpu
