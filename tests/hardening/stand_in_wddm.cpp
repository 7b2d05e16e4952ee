#include "stand_in_aliases.hpp"
#include "stand_in_parts.hpp"

#include "cpu/api.hpp"

#include <bit>
#include <chrono>
#include <cstring>
#include <memory>
#include <vector>

// Windows' display driver model, as NVIDIA documents it. Addresses are translated where they cross
// the API, so a pointer to registered or managed memory that lies in device memory does not work.

namespace gx::test {
namespace {

using driver::Api;

/// The table as it was before this part changed it.
Api as_on_linux;

template <class T>
T to_actual(T argument) {
    if constexpr (std::is_same_v<T, CUdeviceptr> || std::is_same_v<T, void*> ||
                  std::is_same_v<T, const void*>) {
        const auto address = std::bit_cast<CUdeviceptr>(argument);
        if (const auto alias = aliases().showing(address)) {
            return std::bit_cast<T>(address - alias->shown + alias->actual);
        }
    }
    return argument;
}

template <auto entry, class... Arguments>
CUresult CUDAAPI translated(Arguments... arguments) {
    return (as_on_linux.*entry)(to_actual(arguments)...);
}

CUDA_MEMCPY3D actual_copy(CUDA_MEMCPY3D copy) {
    copy.srcHost = to_actual(copy.srcHost);
    copy.srcDevice = to_actual(copy.srcDevice);
    copy.dstHost = to_actual(copy.dstHost);
    copy.dstDevice = to_actual(copy.dstDevice);
    return copy;
}

bool is_unified_and_managed(CUmemorytype type, CUdeviceptr address) {
    const auto alias = aliases().showing(address);
    return type == CU_MEMORYTYPE_UNIFIED && alias && alias->is_managed;
}

/// A launch's parameters, in which the host's address of registered memory leads nowhere.
class ActualParameters {
public:
    ActualParameters(CUfunction kernel, void** given) {
        std::size_t offset = 0;
        std::size_t bytes = 0;
        while (as_on_linux.FuncGetParamInfo(kernel, words_.size(), &offset, &bytes) ==
               CUDA_SUCCESS) {
            std::vector<CUdeviceptr> words((bytes + 7) / 8);
            std::memcpy(words.data(), given[words_.size()], bytes);
            for (CUdeviceptr& word : words) {
                word = aliases().of_registered(word) ? 8 : to_actual(word);
            }
            pointers_.push_back(words_.emplace_back(std::move(words)).data());
        }
    }

    void** get() { return pointers_.data(); }

private:
    std::vector<std::vector<CUdeviceptr>> words_;
    std::vector<void*> pointers_;
};

std::atomic<bool> has_timed_out = false;

/// Keeps the host from managed memory until the launch has ended, and times it for the watchdog.
template <class Launch>
CUresult as_kernel(CUstream stream, Launch launch) {
    using Clock = std::chrono::steady_clock;
    const auto begin = [](CUstream, CUresult, void* start) {
        *static_cast<Clock::time_point*>(start) = Clock::now();
    };
    const auto end = [](CUstream, CUresult, void* data) {
        const std::unique_ptr<Clock::time_point> start(static_cast<Clock::time_point*>(data));
        if (Clock::now() - *start > controls().watchdog) {
            has_timed_out = true;
        }
        aliases().count_kernels(-1);
    };
    auto* const start = new Clock::time_point(Clock::now());
    aliases().count_kernels(1);
    cpu::api().StreamAddCallback(stream, begin, start, 0);
    const CUresult result = launch();
    if (cpu::api().StreamAddCallback(stream, end, start, 0) != CUDA_SUCCESS) {
        cpu::api().StreamSynchronize(stream);
        end(stream, result, start);
    }
    return result;
}

template <auto entry, class... Arguments>
CUresult CUDAAPI unless_timed_out(Arguments... arguments) {
    const CUresult result = (as_on_linux.*entry)(arguments...);
    return has_timed_out ? CUDA_ERROR_LAUNCH_TIMEOUT : result;
}

/// For cuLaunchKernel and its cooperative twin, whose last arguments differ.
template <auto entry, class... Extra>
CUresult CUDAAPI launch_kernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, CUstream stream, void** parameters,
                               Extra... extra) {
    return as_kernel(stream, [&] {
        return (as_on_linux.*entry)(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                    shared_bytes, stream,
                                    ActualParameters(kernel, parameters).get(), extra...);
    });
}

template <auto entry, class... Place>
CUresult with_kernel_node(CUDA_KERNEL_NODE_PARAMS node, Place... place) {
    ActualParameters parameters(node.func, node.kernelParams);
    node.kernelParams = parameters.get();
    return (as_on_linux.*entry)(place..., &node);
}

void add_wddm_launches(Api& api) {
    api.LaunchKernel = launch_kernel<&Api::LaunchKernel>;
    api.LaunchCooperativeKernel = launch_kernel<&Api::LaunchCooperativeKernel>;
    api.LaunchKernelEx = [](const CUlaunchConfig* config, CUfunction kernel, void** parameters,
                            void** extra) {
        return as_kernel(config->hStream, [&] {
            return as_on_linux.LaunchKernelEx(config, kernel,
                                              ActualParameters(kernel, parameters).get(), extra);
        });
    };
    api.GraphLaunch = [](CUgraphExec graph, CUstream stream) {
        return as_kernel(stream, [&] { return as_on_linux.GraphLaunch(graph, stream); });
    };
    api.GraphAddKernelNode = [](CUgraphNode* out, CUgraph graph, const CUgraphNode* after,
                                std::size_t count, const CUDA_KERNEL_NODE_PARAMS* node) {
        return with_kernel_node<&Api::GraphAddKernelNode>(*node, out, graph, after, count);
    };
    api.GraphExecKernelNodeSetParams = [](CUgraphExec graph, CUgraphNode changed,
                                          const CUDA_KERNEL_NODE_PARAMS* node) {
        return with_kernel_node<&Api::GraphExecKernelNodeSetParams>(*node, graph, changed);
    };
    api.StreamQuery = unless_timed_out<&Api::StreamQuery>;
    api.StreamSynchronize = unless_timed_out<&Api::StreamSynchronize>;
    api.EventQuery = unless_timed_out<&Api::EventQuery>;
    api.EventSynchronize = unless_timed_out<&Api::EventSynchronize>;
}

void add_wddm_copies(Api& api) {
    api.MemcpyHtoDAsync = translated<&Api::MemcpyHtoDAsync>;
    api.MemcpyDtoHAsync = translated<&Api::MemcpyDtoHAsync>;
    api.MemcpyDtoDAsync = translated<&Api::MemcpyDtoDAsync>;
    api.MemcpyPeerAsync = translated<&Api::MemcpyPeerAsync>;
    api.MemsetD8Async = translated<&Api::MemsetD8Async>;
    api.MemsetD16Async = translated<&Api::MemsetD16Async>;
    api.MemsetD32Async = translated<&Api::MemsetD32Async>;
    api.Memcpy3DAsync = [](const CUDA_MEMCPY3D* given, CUstream stream) {
        const CUDA_MEMCPY3D copy = actual_copy(*given);
        return as_on_linux.Memcpy3DAsync(&copy, stream);
    };
    api.GraphAddMemcpyNode = [](CUgraphNode* out, CUgraph graph, const CUgraphNode* after,
                                std::size_t count, const CUDA_MEMCPY3D* given, CUcontext context) {
        if (is_unified_and_managed(given->srcMemoryType, given->srcDevice) ||
            is_unified_and_managed(given->dstMemoryType, given->dstDevice)) {
            return CUDA_ERROR_INVALID_VALUE;
        }
        const CUDA_MEMCPY3D copy = actual_copy(*given);
        return as_on_linux.GraphAddMemcpyNode(out, graph, after, count, &copy, context);
    };
    api.GraphAddMemsetNode = [](CUgraphNode* out, CUgraph graph, const CUgraphNode* after,
                                std::size_t count, const CUDA_MEMSET_NODE_PARAMS* given,
                                CUcontext context) {
        CUDA_MEMSET_NODE_PARAMS fill = *given;
        fill.dst = to_actual(fill.dst);
        return as_on_linux.GraphAddMemsetNode(out, graph, after, count, &fill, context);
    };
}

/// What the whole suite expects of a GPU, and the other tests of the stand-in do not.
void pass_for_a_gpu(Api& api) {
    // The CPU device has the device runtime built in.
    api.LinkAddData = [](CUlinkState state, CUjitInputType type, void* data, std::size_t bytes,
                         const char* name, unsigned count, CUjit_option* options, void** values) {
        return std::string_view(name).ends_with("libcudadevrt.a")
                   ? CUDA_SUCCESS
                   : as_on_linux.LinkAddData(state, type, data, bytes, name, count, options,
                                             values);
    };
    api.GraphicsGLRegisterBuffer = [](auto...) { return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT; };
    api.GraphicsGLRegisterImage = [](auto...) { return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT; };
}

} // namespace

void add_wddm(Api& api) {
    as_on_linux = api;
    pass_for_a_gpu(api);
    add_wddm_launches(api);
    add_wddm_copies(api);
    add_wddm_memory(api);
}

} // namespace gx::test
