#include "checks/support.hpp"

namespace gx::test {
namespace {

using SoundKernels = CheckedTest;

TEST_F(SoundKernels, PassAndGiveTheirResults) {
    const Program program = Program::build("tests/checks/kernels/sound.cu");
    const std::pair<const char*, int> results[] = {{"same_value", 7},
                                                   {"neighbouring_bytes", 3},
                                                   {"last_block", 1024},
                                                   {"last_thread_resets_the_counter", 1},
                                                   {"lock_for_every_thread", 1024},
                                                   {"chain_of_volatile_flags", 16},
                                                   {"acquire_and_release", 24},
                                                   {"grid_barrier", 1023},
                                                   {"tiles_of_a_warp", 28},
                                                   {"tiles_of_two_warps", 64},
                                                   {"arrive_and_wait", 3},
                                                   {"early_return", 4},
                                                   {"padding_and_unused_fields", 6},
                                                   {"padding_through_a_cast", 8},
                                                   {"unset_values_that_are_dropped", 5},
                                                   {"pointers_that_swap", 4},
                                                   {"cub_sums", 161},
                                                   {"cub_sorts", 16}};
    EXPECT_EQ(program.kernels().size(), std::size(results));
    for (const auto& [name, result] : results) {
        const Context own = checked_device();
        const auto in = own.upload(counting<int>(4096));
        const auto out = own.upload(std::vector<int>(4096));
        const auto fresh = own.allocate<int>(4096);
        const auto whole = own.upload(std::vector<int>(256));
        const Kernel kernel = own.load(program.image())[name];
        const std::string report = finding(own, [&] {
            kernel.launch(Grid(8, 128).cooperative(), in, out, fresh, whole.slice(64, 64));
        });
        EXPECT_EQ(report, "") << name;
        if (report.empty()) {
            EXPECT_EQ(out.to_vector().front(), result) << name;
        }
    }
}

} // namespace
} // namespace gx::test
