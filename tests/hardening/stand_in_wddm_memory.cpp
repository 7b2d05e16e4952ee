#include "stand_in_aliases.hpp"
#include "stand_in_parts.hpp"

#include <algorithm>

namespace gx::test {
namespace {

/// The table as it was before this part changed it.
driver::Api with_one_address;

CUdeviceptr number_of(const void* pointer) {
    return reinterpret_cast<CUdeviceptr>(pointer);
}

CUresult CUDAAPI allocate_managed(CUdeviceptr* out, std::size_t bytes, unsigned /*flags*/) {
    const auto alias = bytes <= controls().card_bytes ? aliases().add_managed(bytes) : std::nullopt;
    if (!alias) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *out = alias->shown;
    return with_one_address.MemHostRegister(reinterpret_cast<void*>(alias->actual), bytes, 0);
}

CUresult unregister(const Alias& alias) {
    const CUresult result =
        with_one_address.MemHostUnregister(reinterpret_cast<void*>(alias.actual));
    aliases().remove(alias);
    return result;
}

CUresult CUDAAPI describe_pointer(unsigned count, CUpointer_attribute* attributes, void** answers,
                                  CUdeviceptr address) {
    const auto shown = aliases().showing(address);
    const auto alias = shown ? shown : aliases().of_registered(address);
    const CUdeviceptr actual = shown ? address - shown->shown + shown->actual : address;
    const CUresult result =
        with_one_address.PointerGetAttributes(count, attributes, answers, actual);
    for (unsigned index = 0; alias && index < count; ++index) {
        if (attributes[index] == CU_POINTER_ATTRIBUTE_DEVICE_POINTER) {
            *static_cast<CUdeviceptr*>(answers[index]) = actual - alias->actual + alias->shown;
        } else if (attributes[index] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR && shown) {
            *static_cast<CUdeviceptr*>(answers[index]) = alias->shown;
        } else if (attributes[index] == CU_POINTER_ATTRIBUTE_IS_MANAGED) {
            *static_cast<unsigned*>(answers[index]) = alias->is_managed ? 1 : 0;
        }
    }
    return result;
}

CUresult CUDAAPI describe_device(int* value, CUdevice_attribute attribute, CUdevice device) {
    const CUresult result = with_one_address.DeviceGetAttribute(value, attribute, device);
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS: *value = 0; break;
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: *value = 1; break;
    // No NVRTC knows 7.6, so gx compiles to the PTX that the CPU device runs.
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 6; break;
    default: break;
    }
    return result;
}

/// Past the card's size, allocations go on succeeding.
void add_spilling(driver::Api& api) {
    api.DeviceTotalMem = [](std::size_t* total, CUdevice /*device*/) {
        *total = controls().card_bytes;
        return CUDA_SUCCESS;
    };
    api.MemGetInfo = [](std::size_t* free, std::size_t* total) {
        const CUresult result = with_one_address.MemGetInfo(free, total);
        const std::size_t used = *total - *free;
        *total = controls().card_bytes;
        *free = *total - std::min(used, *total);
        return result;
    };
}

} // namespace

void add_wddm_memory(driver::Api& api) {
    with_one_address = api;
    api.DeviceGetAttribute = describe_device;
    api.PointerGetAttributes = describe_pointer;
    api.MemAllocManaged = allocate_managed;
    api.MemFree = [](CUdeviceptr address) {
        const auto alias = aliases().showing(address);
        return alias ? unregister(*alias) : with_one_address.MemFree(address);
    };
    api.MemHostRegister = [](void* host, std::size_t bytes, unsigned flags) {
        const CUresult result = with_one_address.MemHostRegister(host, bytes, flags);
        if (result == CUDA_SUCCESS) {
            aliases().add_registered(number_of(host), bytes);
        }
        return result;
    };
    api.MemHostUnregister = [](void* host) {
        const auto alias = aliases().of_registered(number_of(host));
        return alias ? unregister(*alias) : with_one_address.MemHostUnregister(host);
    };
    api.MemHostGetDevicePointer = [](CUdeviceptr* out, void* host, unsigned flags) {
        const CUresult result = with_one_address.MemHostGetDevicePointer(out, host, flags);
        if (const auto alias = aliases().of_registered(number_of(host))) {
            *out += alias->shown - alias->actual;
        }
        return result;
    };
    add_spilling(api);
}

} // namespace gx::test
