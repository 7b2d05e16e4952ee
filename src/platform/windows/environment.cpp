#include "platform/environment.hpp"

#include "base/arithmetic.hpp"

#include <windows.h>

#include <algorithm>
#include <bit>
#include <thread>

namespace gx::platform {
namespace {

unsigned cores_in_affinity_mask() {
    DWORD_PTR process_mask = 0;
    DWORD_PTR system_mask = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &process_mask, &system_mask) != 0 &&
        process_mask != 0) {
        return static_cast<unsigned>(std::popcount(process_mask));
    }
    return std::max(1U, std::thread::hardware_concurrency());
}

/// A container's limit is its job's hard cap, in ten-thousandths of the whole machine.
std::optional<unsigned> cpu_quota() {
    constexpr DWORD capped =
        JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION limit{};
    if (QueryInformationJobObject(nullptr, JobObjectCpuRateControlInformation, &limit, sizeof limit,
                                  nullptr) == 0 ||
        (limit.ControlFlags & capped) != capped || limit.CpuRate == 0) {
        return std::nullopt;
    }
    const std::uint64_t cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return static_cast<unsigned>(divide_up(cores * limit.CpuRate, 10'000));
}

} // namespace

std::optional<std::string> variable(const char* name) {
    const std::wstring wide_name = to_path(name).wstring();
    std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
    const auto capacity = static_cast<DWORD>(value.size());
    const DWORD length = GetEnvironmentVariableW(wide_name.c_str(), value.data(), capacity);
    if (length == 0 || length >= capacity) {
        return std::nullopt;
    }
    value.resize(length);
    return to_utf8(value);
}

Path user_data_folder() {
    const auto folder = variable("LOCALAPPDATA");
    return folder ? to_path(*folder) / "gx" : Path();
}

Path user_cache_folder() {
    const Path folder = user_data_folder();
    return folder.empty() ? folder : folder / "cache";
}

unsigned usable_cores() {
    const unsigned cores = cores_in_affinity_mask();
    return std::min(cores, cpu_quota().value_or(cores));
}

} // namespace gx::platform
