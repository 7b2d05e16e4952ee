#include "cpu/runtime/attributes.hpp"
#include "cpu/table/entry.hpp"
#include "platform/environment.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace contexts {

/// Its address is the handle of its primary context.
struct Device {
    std::mutex life_mutex; ///< Held for all of a retain or a release, which may wait for work.
    u64 retains = 0;
    std::mutex mutex;
    std::shared_ptr<Context> context;
};

using Devices = std::array<Device, limits::devices>;

struct ContextStack {
    std::array<CUcontext, 64> handles;
    std::size_t size;
};

thread_local ContextStack stack;

Device& device_at(int ordinal) {
    check_device(ordinal);
    return immortal<Devices>()[ordinal];
}

CUcontext top() {
    return stack.size != 0 ? stack.handles[stack.size - 1] : nullptr;
}

void initialise(unsigned flags) {
    require(flags == 0, "The flags must be 0.");
}

void get_version(int* version) {
    given(version) = CUDA_VERSION;
}

void count_devices(int* count) {
    given(count) = limits::listed_devices;
}

void get_device(CUdevice* device, int ordinal) {
    check_device(ordinal);
    given(device) = ordinal;
}

void get_name(char* name, int size, CUdevice device) {
    check_device(device);
    require(name != nullptr && size > 0, "There is no room for the name.");
    const std::string text = concat("gx CPU device (", platform::usable_cores(), " cores)");
    name[text.copy(name, static_cast<std::size_t>(size) - 1)] = '\0';
}

void get_total_memory(std::size_t* bytes, CUdevice device) {
    check_device(device);
    given(bytes) = total_memory();
}

void get_attribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    check_device(device);
    const std::optional<int> known = device_attribute(attribute);
    require(known.has_value(), "There is no such attribute.");
    given(value) = *known;
}

void can_access_peer(int* can, CUdevice device, CUdevice peer) {
    check_device(device);
    check_device(peer);
    given(can) = device != peer && std::max(device, peer) < limits::listed_devices ? 1 : 0;
}

/// Needs the device's life_mutex.
void add_retain(Device& device, int ordinal) {
    if (device.retains == 0) {
        Registry::instance(); // Made now, so that releasing never allocates.
        count_of_frees();
        const std::lock_guard lock(device.mutex);
        device.context = std::make_shared<Context>(ordinal);
    }
    ++device.retains;
}

void retain(CUcontext* handle, CUdevice ordinal) {
    Device& device = device_at(ordinal);
    given(handle) = handle_of_context(ordinal);
    const std::lock_guard life_lock(device.life_mutex);
    add_retain(device, ordinal);
}

void retain_private(int* out) {
    for (int ordinal = limits::listed_devices; ordinal < limits::devices; ++ordinal) {
        Device& device = device_at(ordinal);
        const std::unique_lock life_lock(device.life_mutex, std::try_to_lock);
        if (life_lock && device.retains == 0) {
            given(out) = ordinal;
            return add_retain(device, ordinal);
        }
    }
    refuse(CUDA_ERROR_DEVICE_UNAVAILABLE, limits::devices - limits::listed_devices,
           " private CPU devices are open already. Release the contexts that are done with, and "
           "all made from them.");
}

void release(CUdevice ordinal) {
    Device& device = device_at(ordinal);
    const std::lock_guard life_lock(device.life_mutex);
    if (device.retains == 0) {
        refuse(CUDA_ERROR_INVALID_CONTEXT, "The primary context has not been retained.");
    }
    if (--device.retains != 0) {
        return;
    }
    std::unique_lock lock(device.mutex);
    const std::shared_ptr<Context> context = std::move(device.context);
    lock.unlock();
    context->shut_down();
    Registry::instance().remove_all(ordinal);
    free_all_allocations(ordinal);
}

void get_current(CUcontext* handle) {
    given(handle) = top();
}

void push(CUcontext handle) {
    context_of(handle);
    if (stack.size == stack.handles.size()) {
        refuse(CUDA_ERROR_ILLEGAL_STATE, "This thread has pushed ", stack.size, " contexts.");
    }
    stack.handles[stack.size++] = handle;
}

void pop(CUcontext* handle) {
    if (stack.size == 0) {
        refuse(CUDA_ERROR_INVALID_CONTEXT, "No context is current on this thread.");
    }
    if (handle != nullptr) {
        *handle = top();
    }
    --stack.size;
}

CUresult enable_peer_access(CUcontext peer, unsigned flags) {
    initialise(flags);
    const std::shared_ptr<Context> context = healthy_context();
    if (context_of(peer) == context) {
        refuse(CUDA_ERROR_INVALID_DEVICE, "A context is not its own peer.");
    }
    return context->enable_peer_access() ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}

void get_limit(std::size_t* bytes, CUlimit limit) {
    given(bytes) = healthy_context()->kernel_limits().get(limit);
}

void set_limit(CUlimit limit, std::size_t bytes) {
    const std::shared_ptr<Context> context = healthy_context();
    context->wait();
    context->kernel_limits().set(limit, bytes);
}

void get_checking(CUcontext handle, Checking* checking) {
    given(checking) = context_of(handle)->checking();
}

void set_checking(CUcontext handle, Checking checking) {
    context_of(handle)->set_checking(checking);
}

} // namespace contexts
} // namespace

void check_device(int device) {
    if (device < 0 || device >= limits::devices) {
        refuse(CUDA_ERROR_INVALID_DEVICE, "There is no device cpu:", device, ".");
    }
}

CUcontext handle_of_context(int device) {
    return reinterpret_cast<CUcontext>(&contexts::device_at(device));
}

std::shared_ptr<Context> context_of(CUcontext handle) {
    for (contexts::Device& device : immortal<contexts::Devices>()) {
        if (reinterpret_cast<CUcontext>(&device) == handle) {
            const std::lock_guard lock(device.mutex);
            if (!device.context) {
                refuse(CUDA_ERROR_CONTEXT_IS_DESTROYED, "The context has been released.");
            }
            return device.context;
        }
    }
    refuse(CUDA_ERROR_INVALID_CONTEXT, "The handle is not that of a context.");
}

std::shared_ptr<Context> current_context() {
    if (contexts::top() == nullptr) {
        refuse(CUDA_ERROR_INVALID_CONTEXT, "No context is current on this thread.");
    }
    return context_of(contexts::top());
}

std::shared_ptr<Context> healthy_context() {
    std::shared_ptr<Context> context = current_context();
    context->throw_if_faulted();
    return context;
}

void add_context_entries(driver::Api& api) {
    using namespace contexts;
    api.Init = entry<initialise>;
    api.DriverGetVersion = entry<get_version>;
    api.DeviceGetCount = entry<count_devices>;
    api.DeviceGet = entry<get_device>;
    api.DeviceGetName = entry<get_name>;
    api.DeviceTotalMem = entry<get_total_memory>;
    api.DeviceGetAttribute = entry<get_attribute>;
    api.DeviceCanAccessPeer = entry<can_access_peer>;
    api.DevicePrimaryCtxRetain = entry<retain>;
    api.DevicePrimaryCtxRelease = entry<release>;
    api.retain_private_device = entry<retain_private>;
    api.get_checking = entry<get_checking>;
    api.set_checking = entry<set_checking>;
    api.CtxGetCurrent = entry<get_current>;
    api.CtxPushCurrent = entry<push>;
    api.CtxPopCurrent = entry<pop>;
    api.CtxEnablePeerAccess = entry<enable_peer_access>;
    api.CtxGetLimit = entry<get_limit>;
    api.CtxSetLimit = entry<set_limit>;
}

} // namespace gx::cpu
