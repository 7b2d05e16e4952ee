#include "cpu/device.hpp"

#include "cpu/api.hpp"
#include "driver/cuda_loader.hpp"
#include "platform/environment.hpp"

#include <algorithm>
#include <stdexcept>

namespace gx::testing_cpu {

const driver::Api& chosen_api() {
    const bool wants_gpu = platform::variable("GX_DEVICE").value_or("").starts_with("cuda");
    return wants_gpu ? driver::cuda_api() : cpu::api();
}

Device::Device(const driver::Api& table, int ordinal) : api(table), ordinal_(ordinal) {
    check(api.DevicePrimaryCtxRetain(&context, ordinal));
    check(api.CtxPushCurrent(context));
    stream = new_stream();
}

Device::~Device() {
    CUcontext popped = nullptr;
    api.CtxPopCurrent(&popped);
    api.DevicePrimaryCtxRelease(ordinal_);
}

void Device::check(CUresult result) const {
    if (result != CUDA_SUCCESS) {
        throw std::runtime_error(describe(result));
    }
}

std::string Device::describe(CUresult result) const {
    const char* name = nullptr;
    api.GetErrorName(result, &name);
    const std::string detail = api.describe_last_error != nullptr ? api.describe_last_error() : "";
    return (name != nullptr ? name : "?") + (detail.empty() ? "" : ": " + detail);
}

void Device::load(const std::string& ptx) {
    std::string log(4096, '\0');
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log.data(), reinterpret_cast<void*>(log.size())};
    const CUresult result = api.ModuleLoadDataEx(&module, ptx.c_str(), 2, options, values);
    if (result != CUDA_SUCCESS) {
        throw std::runtime_error(describe(result) + "\nLog: " + log.c_str());
    }
}

void Device::link(std::vector<std::string> texts) {
    CUlinkState linker = nullptr;
    check(api.LinkCreate(0, nullptr, nullptr, &linker));
    for (std::string& text : texts) {
        check(api.LinkAddData(linker, CU_JIT_INPUT_PTX, text.data(), text.size() + 1, "text", 0,
                              nullptr, nullptr));
    }
    void* image = nullptr;
    std::size_t size = 0;
    check(api.LinkComplete(linker, &image, &size));
    const std::string copy(static_cast<const char*>(image), size);
    check(api.LinkDestroy(linker));
    load(copy);
}

CUfunction Device::kernel(const char* name) const {
    CUfunction function = nullptr;
    check(api.ModuleGetFunction(&function, module, name));
    return function;
}

CUdeviceptr Device::symbol(const char* name) const {
    CUdeviceptr address = 0;
    check(api.ModuleGetGlobal(&address, nullptr, module, name));
    return address;
}

CUdeviceptr Device::allocate(std::size_t bytes) const {
    CUdeviceptr address = 0;
    check(api.MemAlloc(&address, bytes));
    return address;
}

CUstream Device::new_stream() const {
    CUstream made = nullptr;
    check(api.StreamCreateWithPriority(&made, CU_STREAM_NON_BLOCKING, 0));
    return made;
}

CUarray Device::new_array(const CUDA_ARRAY3D_DESCRIPTOR& shape, const void* texels,
                          std::size_t texel_size) const {
    CUarray array = nullptr;
    check(api.Array3DCreate(&array, &shape));
    fill(array, texels, texel_size);
    return array;
}

void Device::fill(CUarray array, const void* texels, std::size_t texel_size) const {
    CUDA_ARRAY3D_DESCRIPTOR shape{};
    check(api.Array3DGetDescriptor(&shape, array));
    CUDA_MEMCPY3D copy{};
    copy.dstArray = array;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = texels;
    copy.WidthInBytes = copy.srcPitch = shape.Width * texel_size;
    copy.Height = copy.srcHeight = std::max<std::size_t>(shape.Height, 1);
    copy.Depth = std::max<std::size_t>(shape.Depth, 1);
    check(api.Memcpy3DAsync(&copy, stream));
}

CUtexObject Device::new_texture(CUarray array, const CUDA_TEXTURE_DESC& sampling) const {
    const CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY, {{array}}};
    CUtexObject texture = 0;
    check(api.TexObjectCreate(&texture, &resource, &sampling, nullptr));
    return texture;
}

CUsurfObject Device::new_surface(CUarray array) const {
    const CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY, {{array}}};
    CUsurfObject surface = 0;
    check(api.SurfObjectCreate(&surface, &resource));
    return surface;
}

CUresult Device::try_launch(const char* name, const Shape& shape,
                            std::vector<void*> arguments) const {
    const auto& [grid, block, shared_bytes, is_cooperative] = shape;
    if (is_cooperative) {
        return api.LaunchCooperativeKernel(kernel(name), grid[0], grid[1], grid[2], block[0],
                                           block[1], block[2], shared_bytes, stream,
                                           arguments.data());
    }
    return api.LaunchKernel(kernel(name), grid[0], grid[1], grid[2], block[0], block[1], block[2],
                            shared_bytes, stream, arguments.data(), nullptr);
}

} // namespace gx::testing_cpu
