#pragma once

#include "cpu/machine/launch.hpp"
#include "cpu/runtime/copy.hpp"
#include "cpu/runtime/registry.hpp"
#include "cpu/runtime/stream.hpp"
#include "driver/api.hpp"
#include "platform/floating_point.hpp"

// What the table's entries share. Each is a function that throws, wrapped by `entry`.

namespace gx::cpu {

/// Turns the exception being handled into a result, and keeps its text for describe_last_error.
CUresult report_exception() noexcept;

void forget_last_error() noexcept;

/// Whether this thread is in a stream's callback, where the driver allows no calls.
bool& is_in_callback() noexcept;

template <auto function, class... Arguments>
CUresult CUDAAPI entry(Arguments... arguments) noexcept {
    const platform::DefaultFloatingPoint floating_point;
    try {
        forget_last_error();
        if (is_in_callback()) {
            refuse(CUDA_ERROR_NOT_PERMITTED, "A stream's callback must not call the driver.");
        }
        if constexpr (std::is_void_v<decltype(function(arguments...))>) {
            function(arguments...);
            return CUDA_SUCCESS;
        } else {
            return function(arguments...);
        }
    } catch (...) {
        return report_exception();
    }
}

void add_context_entries(driver::Api& api);
void add_copy_entries(driver::Api& api);
void add_error_entries(driver::Api& api);
void add_graph_entries(driver::Api& api);
void add_image_entries(driver::Api& api);
void add_kernel_entries(driver::Api& api);
void add_memory_entries(driver::Api& api);
void add_module_entries(driver::Api& api);
void add_stream_entries(driver::Api& api);

/// What a pointer argument points to.
template <class T>
T& given(T* pointer) {
    require(pointer != nullptr, "A pointer argument is null.");
    return *pointer;
}

void check_device(int device);
CUcontext handle_of_context(int device);
std::shared_ptr<Context> context_of(CUcontext handle);

/// Throws if there is none.
std::shared_ptr<Context> current_context();

/// Throws if there is none, or it has had a fault.
std::shared_ptr<Context> healthy_context();

/// Throws unless it is live, a context is current, and its own context has had no fault.
std::shared_ptr<Stream> stream_of(CUstream handle);

template <class Handle>
u64 number_of(Handle handle) {
    if constexpr (std::is_pointer_v<Handle>) {
        return reinterpret_cast<u64>(handle);
    } else {
        return handle;
    }
}

template <class Handle, class T>
void publish(Handle* out, int device, std::shared_ptr<T> object) {
    Handle& handle = given(out);
    handle = std::bit_cast<Handle>(Registry::instance().add(device, std::move(object)));
}

template <class T, class Handle>
std::shared_ptr<T> object_of(Handle handle) {
    std::shared_ptr<T> object = Registry::instance().find<T>(number_of(handle));
    if (!object) {
        refuse(CUDA_ERROR_INVALID_HANDLE, "The handle ", Hex{number_of(handle)},
               " is not that of a live object of the right kind.");
    }
    return object;
}

template <class T, class Handle>
void destroy(Handle handle) {
    object_of<T>(handle);
    Registry::instance().remove(number_of(handle));
}

/// What a CUfunction stands for.
struct Kernel {
    std::shared_ptr<const Executable> program;
    const Function* function = nullptr;
    int device = 0;
    std::atomic<u32> most_dynamic_shared_bytes = 0;
};

/// Checks a launch on `device`, and copies its arguments.
Launch make_launch(const CUDA_KERNEL_NODE_PARAMS& request, int device, bool is_cooperative = false);

/// How the launches that are queued now are to be checked.
Supervision supervision_of(const Context& context);

Copy make_copy(const CUDA_MEMCPY3D& request);

} // namespace gx::cpu
