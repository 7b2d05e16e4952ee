#include "platform/environment.hpp"
#include "platform/posix/cpu_quota.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace gx::platform {
namespace {

class CpuQuota : public testing::Test {
protected:
    ~CpuQuota() override { std::filesystem::remove_all(root); }

    void write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text << '\n';
    }

    const Path root = Path(testing::TempDir()) / ("gx-quota-" + std::to_string(getpid()));
};

TEST_F(CpuQuota, IsNoneWithoutControlGroupsOrALimit) {
    EXPECT_EQ(cpu_quota(root), std::nullopt);
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/cpu.max", "max 100000");
    EXPECT_EQ(cpu_quota(root), std::nullopt);
}

TEST_F(CpuQuota, OfAContainerIsRoundedUp) {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/cpu.max", "250000 100000");
    EXPECT_EQ(cpu_quota(root), 3U);
    write("sys/fs/cgroup/cpu.max", "10000 100000");
    EXPECT_EQ(cpu_quota(root), 1U);
}

TEST_F(CpuQuota, IsTheLeastOfAllTheGroupsAbove) {
    write("proc/self/cgroup", "0::/pods/one:two/app");
    write("sys/fs/cgroup/pods/cpu.max", "800000 100000");
    write("sys/fs/cgroup/pods/one:two/cpu.max", "200000 100000");
    write("sys/fs/cgroup/pods/one:two/app/cpu.max", "max 100000");
    write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000");
    EXPECT_EQ(cpu_quota(root), 2U);
}

TEST_F(CpuQuota, OfVersion1IsFoundWhereAContainerSeesIt) {
    write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000");
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
    EXPECT_EQ(cpu_quota(root), std::nullopt);
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000");
    EXPECT_EQ(cpu_quota(root), 4U);
}

TEST(UsableCores, FollowTheAffinityMask) {
    std::thread([] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
        EXPECT_EQ(usable_cores(), 1U);
    }).join();
}

} // namespace
} // namespace gx::platform
