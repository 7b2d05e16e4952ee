#include "platform/environment.hpp"

#include "platform/posix/cpu_quota.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace gx::platform {
namespace {

Path xdg_folder(const char* name, const char* below_home) {
    if (const auto folder = variable(name)) {
        return Path(*folder) / "gx";
    }
    if (const auto home = variable("HOME")) {
        return Path(*home) / below_home / "gx";
    }
    return {};
}

unsigned cores_in_affinity_mask() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&cores));
    }
    return std::max(1U, std::thread::hardware_concurrency());
}

} // namespace

std::optional<std::string> variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') {
        return std::nullopt;
    }
    return value;
}

Path user_cache_folder() {
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

Path user_data_folder() {
    return xdg_folder("XDG_DATA_HOME", ".local/share");
}

unsigned usable_cores() {
    const unsigned cores = cores_in_affinity_mask();
    return std::min(cores, cpu_quota().value_or(cores));
}

} // namespace gx::platform
