#include "checks/support.hpp"

#include <thread>

namespace gx::test {
namespace {

using namespace std::chrono_literals;

/// Sets an environment variable while it lives.
class Variable {
public:
    Variable(const char* name, const char* value) : name_(name) {
        const char* const before = std::getenv(name);
        before_ = before != nullptr ? before : "";
        set(value);
    }

    ~Variable() { set(before_.c_str()); }

private:
    void set(const char* value) const {
#ifdef _WIN32
        _putenv_s(name_, value);
#else
        setenv(name_, value, 1);
#endif
    }

    const char* name_;
    std::string before_;
};

CpuChecks checks_for(const char* text) {
    const Variable variable("GX_CPU_CHECKS", text);
    return Context("cpu:new").cpu_checks();
}

TEST(Variables, NameTheChecks) {
    using enum CpuChecks;
    EXPECT_EQ(checks_for(""), none);
    EXPECT_EQ(checks_for("0"), none);
    EXPECT_EQ(checks_for("all"), all);
    EXPECT_EQ(checks_for("\"ALL\" \r"), all);
    EXPECT_EQ(checks_for("races, unset"), races | unset);
    EXPECT_EQ(checks_for("streams;overruns;barriers"), streams | overruns | barriers);
    EXPECT_EQ(checks_for("all,-warp-synchronous"), ~warp_synchronous);
    EXPECT_EQ(checks_for("-unset"), ~unset);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, checks_for("races,typos"), "GX_CPU_CHECKS", "'typos'",
                   "warp-synchronous");
}

TEST(Variables, GiveTheTimeout) {
    const auto timeout_for = [](const char* text) {
        const Variable variable("GX_CPU_TIMEOUT_MS", text);
        return Context("cpu:new").cpu_timeout();
    };
    EXPECT_EQ(timeout_for(""), 0ms);
    EXPECT_EQ(timeout_for("2500 "), 2500ms);
    for (const char* const text : {"5s", "-1", "1.5", "1,000", "99999999999"}) {
        EXPECT_REFUSED(GX_ERROR_ARGUMENT, timeout_for(text), "GX_CPU_TIMEOUT_MS", text);
    }
}

TEST(Options, BelongToOneDeviceAndEndWithIt) {
    const Variable unset("GX_CPU_CHECKS", "");
    {
        const Context cpu("cpu:1");
        cpu.set_cpu_checks(CpuChecks::races);
        EXPECT_EQ(Context("cpu:1").cpu_checks(), CpuChecks::races);
        EXPECT_EQ(Context("cpu:new").cpu_checks(), CpuChecks::none);
        EXPECT_REFUSED(GX_ERROR_ARGUMENT, cpu.set_cpu_checks(CpuChecks{64}), "GX_CPU_CHECK_");
        EXPECT_EQ(cpu.cpu_checks(), CpuChecks::races);
    }
    EXPECT_EQ(Context("cpu:1").cpu_checks(), CpuChecks::none);
}

TEST(Options, AreIgnoredByAGpu) {
    const Context gpu;
    if (gpu.info().is_gpu == 0) {
        GTEST_SKIP() << "It needs a GPU.";
    }
    gpu.set_cpu_checks(CpuChecks::all);
    gpu.set_cpu_timeout(1ms);
    EXPECT_EQ(gpu.cpu_checks(), CpuChecks::none);
    EXPECT_EQ(gpu.cpu_timeout(), 0ms);
}

using PrivateDevices = PlainKernelTest;

TEST_F(PrivateDevices, KeepTheirFaultsToThemselvesInParallel) {
    const auto work = [](bool overruns) {
        for (int round = 0; round < 10; ++round) {
            const Context own("cpu:new");
            const Kernel put = own.compile_file("tests/checks/kernels/plain.cu")["put"];
            const auto data = own.allocate<int>(overruns ? 31 : 32);
            EXPECT_EQ(finding(own, [&] { put.launch(one_warp, data, 1); }).empty(), !overruns);
        }
    };
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (const bool overruns : {false, true, false, true}) {
        threads.emplace_back(work, overruns);
    }
}

TEST_F(PrivateDevices, AreNotListedAndReachNoOther) {
    const Context other("cpu:new");
    EXPECT_STRNE(other.info().id, cpu.info().id);
    EXPECT_FALSE(cpu.can_access(other));
    EXPECT_FALSE(Context("cpu").can_access(other));
    EXPECT_REFUSED(GX_ERROR_UNAVAILABLE, Context(other.info().id), "2 cpu devices");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, Context("cuda:new"), "cpu:new");
}

TEST_F(PrivateDevices, AreUsedAgainWithoutEnd) {
    for (int round = 0; round < 1100; ++round) {
        ASSERT_EQ(Context("cpu:new").memory().live_allocations, 0U);
    }
}

using Timeouts = PlainKernelTest;

TEST_F(Timeouts, GiveTheLineOfTheLoop) {
    for (const CpuChecks checks : {CpuChecks::none, CpuChecks::all}) {
        reopen(checks);
        cpu.set_cpu_timeout(20ms);
        const auto flag = zeros(1);
        EXPECT_THAT(finding(cpu, [&] { kernel("wait_for").launch(Grid(4, 64), flag); }),
                    AllOf(HasSubstr("'wait_for' was still running at "),
                          HasSubstr(line_of("*flag == 0")), HasSubstr("after 20 ms")));
    }
}

TEST_F(Timeouts, EndALoopWithABarrier) {
    cpu.set_cpu_timeout(20ms);
    const auto state = cpu.upload(std::array{1U});
    EXPECT_THAT(finding(cpu, [&] { kernel("go_round").launch(Grid(1, 64), state); }),
                HasSubstr(line_of("x * x")));
}

TEST_F(Timeouts, EndAHugeGrid) {
    cpu.set_cpu_timeout(20ms);
    const auto counter = zeros(1);
    EXPECT_THAT(finding(cpu, [&] { kernel("count").launch(Grid({1U << 30, 100}, 1), counter); }),
                HasSubstr("timed out"));
}

TEST(Reports, SayHowToGetLinesForPtxThatHasNone) {
    const Context cpu = checked_device();
    const Module module = cpu.load(R"(
        .version 7.0
        .target sm_75
        .address_size 64
        .entry number(.param .u64 out) {
            .reg .u32 %r; .reg .u64 %p;
            ld.param.u64 %p, [out];
            mov.u32 %r, %tid.x;
            st.global.u32 [%p], %r;
        })");
    const auto out = cpu.allocate<int>(1);
    EXPECT_THAT(finding(cpu, [&] { module["number"].launch(one_warp, out); }),
                AllOf(HasSubstr("race on byte 0 of argument 1"), HasSubstr("PTX line 9"),
                      HasSubstr("-lineinfo")));
}

} // namespace
} // namespace gx::test
