#include "support.hpp"

#include <dlfcn.h>

#include <iostream>
#include <thread>

namespace gx::test {
namespace {

/// GoogleTest prints nothing in a child, and shows its standard error if it fails.
[[noreturn]] void exit_with_result() {
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int index = 0; index < result.total_part_count(); ++index) {
        std::cerr << result.GetTestPartResult(index);
    }
    std::exit(result.Failed() ? 1 : 0);
}

[[noreturn]] void run_child(const std::function<void()>& body) {
    try {
        body();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    exit_with_result();
}

} // namespace

StandIn& load_stand_in() {
    const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    void* const library = dlopen((programs / "../lib/libstand_in_driver.so").c_str(), RTLD_NOW);
    if (library == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return *reinterpret_cast<StandIn* (*)()>(dlsym(library, "gx_stand_in"))();
}

std::span<const std::byte> kernel_image() {
    static const std::vector<std::byte> image = [] {
        const Program program = Program::build(kernel_file);
        return std::vector(program.image().begin(), program.image().end());
    }();
    return image;
}

std::uint64_t count_handles() {
    return detail::ask<std::uint64_t>(gx_count_handles);
}

void spin_until(const std::function<bool()>& is_so) {
    while (!is_so()) {
        std::this_thread::yield();
    }
}

void in_own_process(const std::function<void()>& body) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(run_child(body), testing::ExitedWithCode(0), "");
}

void with_stand_in(const std::function<void(StandIn&)>& body) {
    in_own_process([&] { body(load_stand_in()); });
}

} // namespace gx::test
