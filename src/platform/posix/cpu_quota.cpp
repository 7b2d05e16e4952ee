#include "platform/posix/cpu_quota.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <fstream>

namespace gx::platform {
namespace {

using Cores = std::optional<unsigned>;

/// "No limit" is "max" or -1, and a file that is missing leaves its number at 0.
Cores quota_in(const Path& group) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) {
        return std::nullopt;
    }
    return static_cast<unsigned>(divide_up(quota, period));
}

Cores least_of(Cores one, Cores other) {
    return one && other ? std::min(one, other) : std::max(one, other);
}

/// A group is bound by all those above it. A container may see its own at the mount's top.
Cores least_quota_down_to(Path folder, const Path& group) {
    Cores least = quota_in(folder);
    for (const Path& name : group.relative_path()) {
        folder /= name;
        least = least_of(least, quota_in(folder));
    }
    return least;
}

} // namespace

std::optional<unsigned> cpu_quota(const Path& root) {
    const Path mounts = root / "sys/fs/cgroup";
    std::ifstream groups(root / "proc/self/cgroup");
    Cores least;
    // Each line is "number:controllers:path". Version 2 names no controllers.
    for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                                std::getline(groups, controllers, ':') &&
                                                std::getline(groups, path);) {
        if (controllers.empty()) {
            least = least_of(least, least_quota_down_to(mounts, path));
        } else if (concat(',', controllers, ',').find(",cpu,") != std::string::npos) {
            least = least_of(least, least_quota_down_to(mounts / "cpu", path));
        }
    }
    return least;
}

} // namespace gx::platform
