#include "support.hpp"

namespace gx::test {
namespace {

TEST(Profilers, SeeNestedRanges) {
    const auto build_folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "..";
    const auto profiler = build_folder / "lib/libstand_in_profiler.so";
    if (!std::filesystem::exists(profiler)) {
        GTEST_SKIP() << "This build has no NVTX.";
    }
    // NVTX looks for a profiler once in each process.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto mark_ranges = [&] {
        setenv("NVTX_INJECTION64_PATH", profiler.c_str(), 1);
        {
            const ProfilerRange outer("frame");
            const ProfilerRange inner("blur");
        }
        std::exit(0);
    };
    EXPECT_EXIT(mark_ranges(), testing::ExitedWithCode(0), "<frame <blur >>");
}

} // namespace
} // namespace gx::test
