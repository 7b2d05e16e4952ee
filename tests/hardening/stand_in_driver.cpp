#include "stand_in_parts.hpp"

#include "base/immortal.hpp"
#include "cpu/api.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <string_view>

namespace gx::test {

StandIn& controls() {
    return immortal<StandIn>();
}

namespace {

using driver::Api;

thread_local bool is_in_call = false;

/// Each OpenGL buffer is an allocation, and each texture an array, whose handle is the resource.
void add_opengl(Api& api) {
    constexpr std::size_t buffer_bytes = 64;
    api.GraphicsGLRegisterBuffer = [](CUgraphicsResource* out, unsigned, unsigned) {
        return cpu::api().MemAlloc(reinterpret_cast<CUdeviceptr*>(out), buffer_bytes);
    };
    api.GraphicsGLRegisterImage = [](CUgraphicsResource* out, unsigned, unsigned, unsigned) {
        const CUDA_ARRAY3D_DESCRIPTOR shape{
            .Width = 2, .Height = 2, .Format = CU_AD_FORMAT_SIGNED_INT32, .NumChannels = 1};
        return cpu::api().Array3DCreate(reinterpret_cast<CUarray*>(out), &shape);
    };
    api.GraphicsUnregisterResource = [](CUgraphicsResource resource) {
        return cpu::api().ArrayDestroy(std::bit_cast<CUarray>(resource)) == CUDA_SUCCESS
                   ? CUDA_SUCCESS
                   : cpu::api().MemFree(std::bit_cast<CUdeviceptr>(resource));
    };
    api.GraphicsMapResources = [](unsigned, CUgraphicsResource*, CUstream) { return CUDA_SUCCESS; };
    api.GraphicsUnmapResources = api.GraphicsMapResources;
    api.GraphicsResourceGetMappedPointer = [](CUdeviceptr* address, std::size_t* bytes,
                                              CUgraphicsResource resource) {
        *address = std::bit_cast<CUdeviceptr>(resource);
        *bytes = buffer_bytes;
        return CUDA_SUCCESS;
    };
    api.GraphicsSubResourceGetMappedArray = [](CUarray* out, CUgraphicsResource resource, unsigned,
                                               unsigned) {
        *out = std::bit_cast<CUarray>(resource);
        return CUDA_SUCCESS;
    };
}

/// A device that is newer than the CPU device takes newer PTX too.
CUresult CUDAAPI load_module(CUmodule* out, const void* image, unsigned count,
                             CUjit_option* options, void** values) {
    std::string text = static_cast<const char*>(image);
    if (const std::size_t target = text.find(".target sm_"); target != text.npos) {
        text.replace(target, text.find('\n', target) - target, ".target sm_75");
    }
    return cpu::api().ModuleLoadDataEx(out, text.c_str(), count, options, values);
}

/// The CPU device's table, with the answers that the controls decide.
Api make_table() {
    Api api = cpu::api();
    api.Init = [](unsigned) { return controls().start_result; };
    api.DriverGetVersion = [](int* version) {
        *version = controls().version;
        return CUDA_SUCCESS;
    };
    api.DeviceGetCount = [](int* count) {
        *count = controls().device_count;
        return CUDA_SUCCESS;
    };
    api.DeviceGetAttribute = [](int* value, CUdevice_attribute attribute, CUdevice device) {
        const CUresult result = cpu::api().DeviceGetAttribute(value, attribute, device);
        if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
            *value = controls().major_architecture;
        }
        return result;
    };
    api.MemHostAlloc = [](void** out, std::size_t bytes, unsigned flags) {
        const CUresult result = cpu::api().MemHostAlloc(out, bytes, flags);
        controls().pinned_allocations += result == CUDA_SUCCESS ? 1 : 0;
        return result;
    };
    api.MemFreeHost = [](void* memory) {
        --controls().pinned_allocations;
        return cpu::api().MemFreeHost(memory);
    };
    api.ModuleLoadDataEx = load_module;
    add_opengl(api);
    add_reusing_pools(api);
    add_stream_delays(api);
    add_captures(api);
    if (std::getenv("GX_STAND_IN_WDDM") != nullptr) {
        add_wddm(api);
    }
    return api;
}

const Api table = make_table();

struct Traits {
    const char* name = "";
    int objects_made = 0;

    /// A real driver fails these only after a fault, when the object is gone and nothing runs.
    bool acts_despite_failure = false;
};

bool has_any(std::string_view name, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

Traits traits_of(const char* name) {
    if (has_any(name, {"Destroy", "Free", "Release", "Unload", "Unregister", "CtxPop"})) {
        return {name, -1, !has_any(name, {"FreeAsync"})};
    }
    if (has_any(name,
                {"Create", "Alloc", "Retain", "LoadData", "Register", "CtxPush", "Instantiate"})) {
        return {name, 1, false};
    }
    return {name, 0, has_any(name, {"Synchronize"})};
}

template <auto entry>
Traits traits;

template <auto entry, class... Arguments>
CUresult CUDAAPI watched(Arguments... arguments) {
    const bool counts = traits<entry>.objects_made > 0 || !controls().fails_only_makers;
    const bool fails = counts && --controls().calls_until_failure == 0;
    CUresult result = CUDA_ERROR_UNKNOWN;
    if (!fails || traits<entry>.acts_despite_failure) {
        is_in_call = true;
        result = (table.*entry)(arguments...);
        is_in_call = false;
    }
    if (result == CUDA_SUCCESS) {
        controls().live_objects += traits<entry>.objects_made;
    }
    if (fails) {
        controls().failed_function = traits<entry>.name;
        return controls().failure;
    }
    return result;
}

struct Export {
    void* address;
    int version;
};

std::map<std::string_view, Export> list_exports() {
    std::map<std::string_view, Export> exports;
    Api wrappers;
#define GX_EXPORT(name, version)                                                                   \
    traits<&Api::name> = traits_of("cu" #name);                                                    \
    wrappers.name = watched<&Api::name>;                                                           \
    if (table.name != nullptr) {                                                                   \
        exports["cu" #name] = {reinterpret_cast<void*>(wrappers.name), version};                   \
    }
    GX_REQUIRED_DRIVER_FUNCTIONS(GX_EXPORT)
    GX_OPTIONAL_DRIVER_FUNCTIONS(GX_EXPORT)
#undef GX_EXPORT
    // Only other libraries call these.
    exports["cuStreamBeginCapture"] = {reinterpret_cast<void*>(begin_capture), 10010};
    exports["cuStreamEndCapture"] = {reinterpret_cast<void*>(end_capture), 10000};
    return exports;
}

} // namespace
} // namespace gx::test

using namespace gx::test;

#pragma GCC visibility push(default)

extern "C" StandIn* gx_stand_in() {
    controls().is_running_on_this_thread = [] { return is_in_call; };
    return &controls();
}

extern "C" CUresult CUDAAPI cuDriverGetVersion(int* version) {
    return table.DriverGetVersion(version);
}

extern "C" CUresult CUDAAPI cuGetProcAddress_v2(const char* name, void** address, int version,
                                                cuuint64_t /*flags*/,
                                                CUdriverProcAddressQueryResult* /*status*/) {
    static const auto exports = list_exports();
    if (version > controls().version) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const auto found = exports.find(name);
    const bool is_present = found != exports.end() && found->second.version == version &&
                            !controls().missing_functions.contains(name);
    *address = is_present ? found->second.address : nullptr;
    return CUDA_SUCCESS;
}

#pragma GCC visibility pop
