#include "driver/primary_context.hpp"

#include "base/immortal.hpp"
#include "platform/host_process.hpp"

#include <bit>

namespace gx::driver {
namespace {

// CUDA 12.4's header, the oldest that gx builds with, lacks these.
constexpr auto contained_error = static_cast<CUresult>(226);
constexpr auto tensor_memory_leak = static_cast<CUresult>(721);

/// Whether the error ends the context through no fault of a kernel's.
bool comes_from_outside(CUresult result) {
    return result == CUDA_ERROR_ECC_UNCORRECTABLE || result == contained_error ||
           result == CUDA_ERROR_MPS_CLIENT_TERMINATED || result == CUDA_ERROR_EXTERNAL_DEVICE;
}

std::string remedy_for(const Api& api, CUresult fault) {
    if (api.recovers_from_faults) {
        return "The device works again once its contexts, and all made from them, are released.";
    }
    std::string remedy = "The process must restart to use this GPU again.";
    if (fault == CUDA_ERROR_LAUNCH_TIMEOUT) {
        remedy += " The display's watchdog stopped the kernel, which Windows does after 2 seconds "
                  "(its TdrDelay). Split the work into shorter launches, or use a GPU that drives "
                  "no display.";
    } else if (!comes_from_outside(fault)) {
        remedy += " To find the source line, run with GX_DEVICE=cpu.";
    }
    return remedy;
}

Status status_of(CUresult result) {
    switch (result) {
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED: return Status::argument;
    case CUDA_ERROR_OUT_OF_MEMORY: return Status::out_of_memory;
    case CUDA_ERROR_NOT_FOUND: return Status::not_found;
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_PEER_ACCESS_UNSUPPORTED: return Status::unsupported;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_SOURCE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return Status::compile;
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND: return Status::unavailable;
    default: return is_fault(result) ? Status::fault : Status::driver;
    }
}

std::string as_sentence(std::string text) {
    while (!text.empty() && text.back() == '\n') {
        text.pop_back();
    }
    return text.ends_with('.') ? text : text + '.';
}

} // namespace

bool is_fault(CUresult result) noexcept {
    switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED: return true;
    default: return result == tensor_memory_leak || comes_from_outside(result);
    }
}

std::string describe(const Api& api, CUresult result) {
    if (api.describe_last_error != nullptr) {
        if (std::string detail = api.describe_last_error(); !detail.empty()) {
            return detail;
        }
    }
    const char* name = nullptr;
    const char* text = nullptr;
    if (api.GetErrorName(result, &name) != CUDA_SUCCESS ||
        api.GetErrorString(result, &text) != CUDA_SUCCESS) {
        return concat("driver error ", static_cast<int>(result));
    }
    return concat(text, " (", name, ")");
}

void check(const Api& api, CUresult result, std::string_view action) {
    if (result != CUDA_SUCCESS) {
        throw Failure(status_of(result),
                      concat("Could not ", action, ": ", as_sentence(describe(api, result))),
                      result);
    }
}

PrimaryContext::PrimaryContext(const Api& api, int ordinal)
    : api_(api), ordinal_(ordinal), id_(concat(api.family, ':', ordinal)),
      counters_(Counters::of(id_)) {
    // A driver keeps its threads after its last context has gone.
    immortal<platform::ForkHazard>();
    check(api.DeviceGet(&device_, ordinal), "find the device");
    check(api.DevicePrimaryCtxRetain(&native_, device_), "open a context");
}

PrimaryContext::~PrimaryContext() {
    api_.DevicePrimaryCtxRelease(device_);
}

int PrimaryContext::attribute(CUdevice_attribute which) const {
    int value = 0;
    check(api_.DeviceGetAttribute(&value, which, device_), "read device attribute ",
          static_cast<int>(which));
    return value;
}

int PrimaryContext::attribute_by_number(int number) const {
    // A newer driver knows more than the header does, but the enum's type holds only so many.
    constexpr auto limit = std::bit_ceil(unsigned{CU_DEVICE_ATTRIBUTE_MAX} + 1);
    if (static_cast<unsigned>(number) >= limit) {
        fail(Status::argument, number, " is not a CUdevice_attribute.");
    }
    return attribute(static_cast<CUdevice_attribute>(number));
}

void PrimaryContext::raise(CUresult result, std::string_view action,
                           std::string_view advice) const {
    if (is_fault(result)) {
        raise_fault(result, action);
    }
    throw Failure(status_of(result),
                  concat("Could not ", action, " on ", id_, ": ",
                         as_sentence(describe(api_, result)), advice),
                  result);
}

void PrimaryContext::suspect(CUlimit limit, std::string sentence) const {
    const std::scoped_lock lock(fault_mutex_);
    suspects_.insert_or_assign(limit, std::move(sentence));
}

bool PrimaryContext::suspects(CUlimit limit) const {
    const std::scoped_lock lock(fault_mutex_);
    return suspects_.contains(limit);
}

void PrimaryContext::raise_fault(CUresult result, std::string_view action) const {
    const std::scoped_lock lock(fault_mutex_);
    if (first_fault_.empty()) {
        first_fault_ = as_sentence(describe(api_, result));
        if (result != CUDA_ERROR_ASSERT && result != CUDA_ERROR_LAUNCH_TIMEOUT) {
            for (const auto& [limit, sentence] : suspects_) {
                first_fault_ += '\n' + sentence;
            }
        }
    }
    const char* const cause = comes_from_outside(result) ? "failure of the device" : "kernel fault";
    const std::string reason = concat(cause, ": ", first_fault_, '\n', remedy_for(api_, result));
    faults_.report({Status::fault, concat(id_, " has stopped, because of a ", reason), result});
    throw Failure(Status::fault,
                  concat("Could not ", action, " on ", id_, ", because of an earlier ", reason),
                  result);
}

} // namespace gx::driver
