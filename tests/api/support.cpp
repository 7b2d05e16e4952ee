#include "support.hpp"

#include <iostream>

namespace gx::test {
namespace {

std::uint64_t count_handles() {
    return detail::ask<std::uint64_t>(gx_count_handles);
}

/// Opening a GPU takes far longer than a test, so the first context stays open.
Context open_quickly() {
    static const Context* const keeps_open = new Context();
    return Context(keeps_open->info().id);
}

} // namespace

std::string refusal(gx_status status, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.status() == status ? error.what()
                                        : "a wrong status, " + std::to_string(error.status());
    }
    return "no error";
}

std::string refusal(gx_status status, gx_status returned) {
    return refusal(status, [&] { check(returned); });
}

void expect_parts(const std::string& message, std::initializer_list<const char*> parts,
                  const char* file, int line) {
    for (const char* part : parts) {
        if (message.find(part) == std::string::npos) {
            ADD_FAILURE_AT(file, line) << "Expected \"" << part << "\" but got: " << message << '\n'
                                       << gx_last_error();
        }
    }
}

void expect_in_own_process(void (*scenario)()) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run = [&] {
        scenario();
        // Only standard error reaches the parent.
        const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
        for (int part = 0; part < result.total_part_count(); ++part) {
            std::cerr << result.GetTestPartResult(part);
        }
        std::exit(result.Failed() ? 1 : 0);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

Module load_kernels(const Context& context) {
    if (const char* folder = std::getenv("GX_TEST_MODULES")) {
        return context.load_file(std::filesystem::path(folder) / "kernels.gxm");
    }
    return context.compile_file("tests/api/kernels.cu");
}

std::vector<std::uint8_t> noise(std::size_t size, std::uint32_t seed) {
    // A prime period shows a piece that landed at any round offset from its place.
    constexpr std::size_t period = 65521;
    std::vector<std::uint8_t> bytes(size);
    for (std::size_t i = 0; i < std::min(size, period); ++i) {
        seed = seed * 1664525 + 1013904223;
        bytes[i] = static_cast<std::uint8_t>(seed >> 24);
    }
    for (std::size_t done = period; done < size; done += period) {
        std::copy_n(bytes.data(), std::min(period, size - done), bytes.data() + done);
    }
    return bytes;
}

ApiTest::ApiTest()
    : gpu(open_quickly()), kernels(load_kernels(gpu)), handles_at_start_(count_handles()) {}

void ApiTest::TearDown() {
    gpu.synchronize();
    EXPECT_EQ(gpu.memory().live_bytes, 0U);
    EXPECT_EQ(count_handles(), handles_at_start_);
}

void CompilingTest::SetUp() {
    if (installation().compiler_version == 0 && std::getenv("GX_TEST_MODULES") != nullptr) {
        GTEST_SKIP() << "This run uses precompiled modules, and has no NVRTC.";
    }
}

Warnings::Warnings() {
    const auto collect = [](void* self, const char* message) {
        static_cast<Warnings*>(self)->messages.emplace_back(message);
    };
    check(gx_set_log_callback(collect, this));
}

Warnings::~Warnings() {
    gx_set_log_callback(nullptr, nullptr);
}

} // namespace gx::test
