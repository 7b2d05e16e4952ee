#include "core/device/device_list.hpp"

#include "base/immortal.hpp"
#include "cpu/api.hpp"
#include "driver/cuda_loader.hpp"
#include "driver/primary_context.hpp"
#include "platform/environment.hpp"

#include <array>
#include <charconv>
#include <map>

namespace gx::core {
namespace {

int count_devices(const driver::Api& api) {
    int count = 0;
    driver::check(api, api.DeviceGetCount(&count), "count the devices");
    return count;
}

/// Null where there is no usable driver, or gx was built without the CPU device.
const driver::Api* find_family(const driver::Api& (*api)()) {
    try {
        return &api();
    } catch (const Failure& failure) {
        if (failure.status() != Status::unavailable) {
            throw;
        }
        return nullptr;
    }
}

DeviceChoice choose_numbered(const driver::Api& api, int ordinal) {
    if (const int count = count_devices(api); ordinal >= count) {
        fail(Status::unavailable, "This machine has ", count, ' ', api.family,
             count == 1 ? " device" : " devices", ", counted from 0.");
    }
    return {&api, ordinal};
}

DeviceChoice choose_named(std::string_view name, std::string_view origin) {
    if (name == "any") {
        const driver::Api* const gpus = find_family(driver::cuda_api);
        if (gpus != nullptr && count_devices(*gpus) > 0) {
            return {gpus, 0};
        }
    }
    const std::string_view family = name == "any" ? "cpu" : name.substr(0, name.find(':'));
    const bool is_new = name == "cpu:new";
    int ordinal = 0;
    bool is_valid = family == "cuda" || family == "cpu";
    if (name.find(':') != std::string_view::npos && !is_new) {
        const char* const end = name.data() + name.size();
        const auto parsed = std::from_chars(name.data() + family.size() + 1, end, ordinal);
        is_valid = is_valid && parsed.ec == std::errc() && parsed.ptr == end && ordinal >= 0;
    }
    if (!is_valid) {
        fail(Status::argument, "'", name, "'", origin,
             " is not a device. Use cuda:N, cpu, cpu:N or any, or cpu:new for a CPU device of your "
             "own.");
    }
    try {
        const driver::Api& api = family == "cpu" ? cpu::api() : driver::cuda_api();
        return is_new ? DeviceChoice{&api, DeviceChoice::new_ordinal}
                      : choose_numbered(api, ordinal);
    } catch (const Failure& failure) {
        const char* const advice = "\nTo run kernels on the processor, choose the device \"cpu\" "
                                   "or \"any\", or set GX_DEVICE=cpu.";
        throw Failure(failure.status(),
                      concat("Could not open ", name, origin, ". ",
                             name == "any" ? "There is no GPU. " : "", failure.what(),
                             find_family(cpu::api) != nullptr ? advice : ""),
                      failure.driver_code());
    }
}

constexpr int longest_name = 255;

struct Description {
    std::string id;
    std::array<char, longest_name + 1> name{};
    gx_device_info info{};
};

void fill_description(Description& description, DeviceChoice choice) {
    const driver::Api& api = *choice.api;
    const auto check = [&](CUresult result) { driver::check(api, result, "describe the device"); };
    CUdevice device = 0;
    check(api.DeviceGet(&device, choice.ordinal));
    const auto attribute = [&](CUdevice_attribute which) {
        int value = 0;
        check(api.DeviceGetAttribute(&value, which, device));
        return static_cast<std::uint32_t>(value);
    };
    std::size_t total_bytes = 0;
    check(api.DeviceTotalMem(&total_bytes, device));
    check(api.DeviceGetName(description.name.data(), longest_name, device));
    description.id = concat(api.family, ':', choice.ordinal);
    description.info = {
        .is_gpu = api.runs_machine_code ? 1U : 0U,
        .id = description.id.c_str(),
        .name = description.name.data(),
        .total_bytes = total_bytes,
        .architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                        attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .warp_size = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        .max_threads_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .max_block = {attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                      attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                      attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
        .max_grid = {attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                     attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                     attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
        .max_shared_bytes =
            std::max(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                     attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
    };
}

struct Descriptions {
    std::mutex mutex;
    std::map<std::pair<const driver::Api*, int>, Description> by_device;
};

} // namespace

std::vector<DeviceChoice> list_devices() {
    std::vector<DeviceChoice> devices;
    for (const driver::Api* api : {find_family(driver::cuda_api), find_family(cpu::api)}) {
        const int count = api != nullptr ? count_devices(*api) : 0;
        for (int ordinal = 0; ordinal < count; ++ordinal) {
            devices.push_back({api, ordinal});
        }
    }
    return devices;
}

DeviceChoice choose_device(const char* name) {
    if (name != nullptr) {
        return choose_named(name, "");
    }
    const auto chosen = platform::variable("GX_DEVICE");
    return chosen ? choose_named(*chosen, ", from GX_DEVICE") : choose_named("cuda:0", "");
}

const gx_device_info& describe_device(DeviceChoice device) {
    auto& descriptions = immortal<Descriptions>();
    const std::scoped_lock lock(descriptions.mutex);
    Description& description = descriptions.by_device[{device.api, device.ordinal}];
    if (description.info.id == nullptr) {
        fill_description(description, device);
    }
    return description.info;
}

} // namespace gx::core
