#include "support.hpp"

#include <sys/mman.h>

namespace gx::test {
namespace {

Module load_checks(const Context& gpu) {
    return gpu.load(Program::build("tests/hardening/checks.cu").image());
}

TEST(Checks, StrictOnesMakeEveryWarningAnError) {
    in_own_process([] {
        setenv("GX_CHECKS", "strict", 1);
        const Context gpu;
        const Kernel add = gpu.load(kernel_image())["add"];
        const std::array read_only{1};
        for (int round = 0; round < 2; ++round) {
            EXPECT_THAT([&] { add.run(one_thread, read_only, 1); },
                        testing::ThrowsMessage<Error>(
                            AllOf(HasSubstr("read-only"), HasSubstr("GX_CHECKS=strict"))));
        }
        std::array total{1};
        add.run(one_thread, total, 1);
        EXPECT_EQ(total[0], 2);
    });
}

TEST(Checks, AGpusHeapIsAcceptedOnlyOnceAKernelAllocates) {
    with_stand_in([](StandIn&) {
        const Context gpu("cuda:0");
        const Module module = load_checks(gpu);
        // Like a GPU's heap, this is reserved in the process and unknown to the driver.
        auto* const reserved =
            static_cast<int*>(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        const Kernel take = module["take"];
        EXPECT_THROW(take.launch(one_thread, reserved), Error);
        const Kernel make = module["make"];
        EXPECT_NO_THROW(take.launch(one_thread, reserved));

        int on_host = 0;
        EXPECT_THROW(take.launch(one_thread, &on_host), Error);
        EXPECT_THROW(take.launch(one_thread, reinterpret_cast<int*>(0x1000)), Error);
    });
}

TEST(Checks, AGpusLimitsAreNamedFromTheKernelsCode) {
    with_stand_in([](StandIn&) {
        const Context gpu("cuda:0");
        const Module module = load_checks(gpu);
        std::string warnings;
        const auto collect = [](void* all, const char* message) {
            *static_cast<std::string*>(all) += message;
        };
        check(gx_set_log_callback(collect, &warnings));
        module["print_each"].launch(Grid::covering(40'000), 0);
        check(gx_set_log_callback(nullptr, nullptr));
        EXPECT_THAT(warnings, HasSubstr("'print_each' prints in each of its threads"));

        std::array out{0};
        EXPECT_THAT(
            [&] { module["recurse"].run(one_thread, 5000, out); },
            testing::ThrowsMessage<Error>(HasSubstr("'recurse' may have overflowed its stack")));
    });
}

} // namespace
} // namespace gx::test
