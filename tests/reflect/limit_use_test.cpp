#include "reflect/limit_use.hpp"

#include <gtest/gtest.h>

namespace gx::reflect {
namespace {

/// `body` is that of a kernel, which may call the functions here.
LimitUse use_by(const std::string& body) {
    std::vector<Signature> kernels(1);
    kernels[0].symbol = "k";
    find_limit_use(R"(.version 8.0
        .target sm_75
        .address_size 64
        .extern .func vprintf();
        .extern .func malloc();
        .func leaf() { ret; }
        .func reserve() { call leaf; call malloc; }
        .func odd();
        .func even() { call odd; }
        .func odd() { call even; }
        .entry k() {)" +
                       body + "}",
                   kernels);
    return kernels[0].limit_use;
}

TEST(LimitUse, TheStackGrowsWhereItsDepthIsNotFixed) {
    EXPECT_FALSE(use_by("call leaf; call reserve; call leaf;").grows_stack);
    EXPECT_TRUE(use_by("call leaf; call even;").grows_stack);
    EXPECT_TRUE(use_by("call (result), pointer, (a), prototype;").grows_stack);
    EXPECT_TRUE(use_by("alloca.u64 a, size;").grows_stack);
}

TEST(LimitUse, TheHeapIsUsedThroughAnyCall) {
    EXPECT_TRUE(use_by("call reserve;").allocates);
    EXPECT_FALSE(use_by("call even;").allocates);
}

TEST(LimitUse, OnlyTestsOfBoundsLeaveEveryThreadPrinting) {
    const auto prints_after = [](const std::string& test) {
        return use_by(test + "@p bra end; call vprintf; end: ret;").prints_in_each_thread;
    };
    EXPECT_TRUE(prints_after("setp.ge.s32 p, i, n;"));
    EXPECT_TRUE(prints_after("setp.ge.s32 a, x, w; setp.ge.s32 b, y, h; or.pred p, a, b;"));
    EXPECT_FALSE(prints_after("setp.ne.s32 p, i, n;"));
    EXPECT_FALSE(prints_after("setp.gt.u32 p, i, 9;"));
    EXPECT_FALSE(prints_after("setp.lt.f32 p, error, tolerance;"));
    EXPECT_TRUE(use_by("setp.ne.s32 p, i, 0; @p bra on; on: call vprintf;").prints_in_each_thread);
}

} // namespace
} // namespace gx::reflect
