#include "workload.hpp"

namespace gx::test {
namespace {

void share_among_eight_threads(const char* device) {
    const std::uint64_t handles = count_handles();
    set_copy_threads(3);
    {
        Workload workload(device, 8);
        const std::uint64_t live_bytes = workload.context().memory().live_bytes;
        workload.run(12'000);
        EXPECT_EQ(workload.context().memory().live_bytes, live_bytes);
    }
    EXPECT_EQ(count_handles(), handles);
}

TEST(EightThreads, ShareObjectsOnTheChosenDevice) {
    share_among_eight_threads(nullptr);
}

TEST(EightThreads, ShareObjectsWhereFreedMemoryIsReusedAtOnce) {
    with_stand_in([](StandIn& driver) {
        share_among_eight_threads("cuda:0");
        EXPECT_EQ(driver.live_objects, 0);
    });
}

} // namespace
} // namespace gx::test
