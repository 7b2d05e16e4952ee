#pragma once

#include "api/support.hpp"

#include <fstream>

namespace gx::test {

/// A CPU device of its own, with those checks on.
inline Context checked_device(CpuChecks checks = CpuChecks::all) {
    Context cpu("cpu:new");
    cpu.set_cpu_checks(checks);
    cpu.set_cpu_timeout(std::chrono::minutes(2));
    return cpu;
}

/// What the device reports of `action` and the work that it queues, or "" if nothing.
inline std::string finding(const Context& cpu, const std::function<void()>& action) {
    try {
        action();
        cpu.synchronize();
        return "";
    } catch (const Error& error) {
        EXPECT_EQ(error.status(), GX_ERROR_FAULT) << error.what();
        return error.what();
    }
}

/// For tests that compile, on a CPU device of their own with all checks on.
class CheckedTest : public testing::Test {
protected:
    void SetUp() override {
        if (installation().compiler_version == 0 && std::getenv("GX_TEST_MODULES") != nullptr) {
            GTEST_SKIP() << "This run uses precompiled modules, and has no NVRTC.";
        }
    }

    Context cpu = checked_device();
};

/// The same with tests/checks/kernels/plain.cu, compiled as a user would.
class PlainKernelTest : public CheckedTest {
protected:
    void SetUp() override {
        CheckedTest::SetUp();
        if (!IsSkipped()) {
            reopen();
        }
    }

    /// For a test that goes on after a fault.
    void reopen(CpuChecks checks = CpuChecks::all) {
        cpu = checked_device(checks);
        module_.emplace(cpu.compile_file("tests/checks/kernels/plain.cu"));
    }

    const Module& module() const { return module_.value(); }
    Kernel kernel(const char* name) const { return module()[name]; }
    Buffer<int> zeros(std::size_t count) const { return cpu.upload(std::vector<int>(count)); }

    /// "plain.cu:4", for the first line that has `code`.
    static std::string line_of(std::string_view code);

private:
    std::optional<Module> module_;
};

inline std::string PlainKernelTest::line_of(std::string_view code) {
    std::ifstream source("tests/checks/kernels/plain.cu");
    int number = 1;
    for (std::string line; std::getline(source, line) && line.find(code) == std::string::npos;) {
        ++number;
    }
    return "plain.cu:" + std::to_string(number);
}

inline const Grid one_warp(1, 32);

} // namespace gx::test
