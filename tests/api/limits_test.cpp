#include "support.hpp"

namespace gx::test {
namespace {

std::int64_t count_printed_lines(const Context& gpu, const std::function<void()>& launch) {
    testing::internal::CaptureStdout();
    launch();
    gpu.synchronize();
    return std::ranges::count(testing::internal::GetCapturedStdout(), '\n');
}

TEST(Limits, KernelsWorkOnceTheyAreRaised) {
    expect_in_own_process([] {
        const Context gpu;
        const Warnings warnings;
        gpu.set_limit(Limit::stack, 64 << 10);
        gpu.set_limit(Limit::heap, 32U << 20);
        gpu.set_limit(Limit::printf_buffer, 64U << 20);
        EXPECT_EQ(gpu.limit(Limit::stack), 64U << 10);
        EXPECT_EQ(Context(gpu.info().id).limit(Limit::heap), 32U << 20);
        EXPECT_GE(gpu.limit(Limit::printf_buffer), 64U << 20);

        const Module kernels = load_kernels(gpu);
        std::array out{0};
        kernels["recurse"].run(one_thread, 700, out);
        EXPECT_EQ(out[0], 700);
        kernels["use_heap"].run(one_thread, 16U << 20, out);
        EXPECT_EQ(out[0], 1);
        constexpr int lines = 200'000;
        const auto print = [&] { kernels["print_each"].launch(Grid::covering(lines), lines); };
        EXPECT_EQ(count_printed_lines(gpu, print), lines);
        EXPECT_THAT(warnings.messages, testing::IsEmpty());
    });
}

TEST(Limits, AStackOverflowNamesTheLimit) {
    expect_in_own_process([] {
        const Context gpu;
        std::array out{0};
        EXPECT_REFUSED(GX_ERROR_FAULT, load_kernels(gpu)["recurse"].run(one_thread, 5000, out),
                       "'recurse'", "GX_LIMIT_STACK");
        EXPECT_THAT(gx_last_error(), testing::Not(HasSubstr("GX_LIMIT_HEAP")));
    });
}

TEST(Limits, AFullHeapIsNamed) {
    expect_in_own_process([] {
        const Context gpu;
        const Warnings warnings;
        gpu.set_limit(Limit::heap, 8U << 20);
        const Kernel use_heap = load_kernels(gpu)["use_heap"];
        std::array out{0};
        const std::string fault =
            refusal(GX_ERROR_FAULT, [&] { use_heap.run(one_thread, 16U << 20, out); });
        EXPECT_THAT(fault, HasSubstr("'use_heap'"));
        // The CPU device sees the malloc fail, and says so then.
        EXPECT_THAT(warnings.messages.empty() ? fault : warnings.messages[0],
                    HasSubstr("GX_LIMIT_HEAP"));
    });
}

TEST(Limits, TheCpuDeviceWarnsWhereOnlyAGpuWouldFail) {
    expect_in_own_process([] {
        const Context cpu("cpu");
        const Warnings warnings;
        std::array out{0};
        load_kernels(cpu)["use_heap"].run(one_thread, 16U << 20, out);
        EXPECT_EQ(out[0], 1);
        cpu.set_limit(Limit::heap, 32U << 20);
        EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("A GPU would give a null pointer"),
                                                   HasSubstr("A GPU would refuse to raise")));
    });
}

TEST(Limits, LinesThatDoNotFitAreWarnedOfOnce) {
    expect_in_own_process([] {
        const Context gpu;
        const Warnings warnings;
        gpu.set_limit(Limit::printf_buffer, 1U << 20);
        const Module kernels = load_kernels(gpu);
        const Kernel print_each = kernels["print_each"];
        const Grid many = Grid::covering(20'000);
        EXPECT_EQ(count_printed_lines(gpu, [&] { kernels["print_first"].launch(many); }), 1);
        EXPECT_EQ(count_printed_lines(gpu, [&] { print_each.launch({2, 50}, 100); }), 100);
        EXPECT_THAT(warnings.messages, testing::IsEmpty());
        for (int round = 0; round < 2; ++round) {
            count_printed_lines(gpu, [&] { print_each.launch(many, 20'000); });
        }
        EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("GX_LIMIT_PRINTF")));
    });
}

TEST(Limits, ImpossibleOnesAreRefused) {
    const Context gpu;
    const std::uint64_t stack = gpu.limit(Limit::stack);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.set_limit(Limit::stack, 1U << 20), "under 512 KiB");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.set_limit(Limit::heap, 1ULL << 50), "more than all");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.limit(Limit{3}), "GX_LIMIT_");
    EXPECT_EQ(gpu.limit(Limit::stack), stack);
}

} // namespace
} // namespace gx::test
