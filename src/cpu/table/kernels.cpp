#include "cpu/checks/grid_checker.hpp"
#include "cpu/table/entry.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace gx::cpu {
namespace {
namespace kernels {

thread_local std::span<const ArgumentArray> described_arguments;

u32 attribute_of(const Kernel& kernel, CUfunction_attribute attribute) {
    const Function& function = *kernel.function;
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.max_threads;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return function.needs.shared_bytes;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return function.stack_bytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return function.register_bytes / narrow_slot_bytes;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return limits::architecture;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return kernel.most_dynamic_shared_bytes;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH: return function.cluster[0];
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT: return function.cluster[1];
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH: return function.cluster[2];
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: {
        u64 bytes = 0;
        for (const std::shared_ptr<Allocation>& variable : kernel.program->variables) {
            bytes += variable->kind == MemoryKind::constant ? variable->size : 0;
        }
        return static_cast<u32>(bytes);
    }
    default: require(attribute < CU_FUNC_ATTRIBUTE_MAX, "There is no such attribute."); return 0;
    }
}

void get_attribute(int* value, CUfunction_attribute attribute, CUfunction handle) {
    given(value) = static_cast<int>(attribute_of(*object_of<Kernel>(handle), attribute));
}

void set_attribute(CUfunction handle, CUfunction_attribute attribute, int value) {
    const std::shared_ptr<Kernel> kernel = object_of<Kernel>(handle);
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
        require(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT ||
                    attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                "The attribute cannot be set.");
        return;
    }
    const u32 most = limits::shared_bytes - kernel->function->needs.shared_bytes;
    if (static_cast<u32>(value) > most) {
        refuse(CUDA_ERROR_INVALID_VALUE, "The kernel can have at most ", ByteSize{most},
               " of dynamic shared memory.");
    }
    kernel->most_dynamic_shared_bytes = static_cast<u32>(value);
}

void get_name(const char** name, CUfunction handle) {
    given(name) = object_of<Kernel>(handle)->function->name.c_str();
}

void get_parameter(CUfunction handle, std::size_t index, std::size_t* offset, std::size_t* size) {
    const std::shared_ptr<Kernel> kernel = object_of<Kernel>(handle);
    require(index < kernel->function->parameters.size(), "There is no such parameter.");
    given(offset) = kernel->function->parameters[index].offset;
    if (size != nullptr) {
        *size = kernel->function->parameters[index].size;
    }
}

void suggest_block_size(int* grid, int* block, CUfunction handle, CUoccupancyB2DSize shared_for,
                        std::size_t shared_bytes, int limit) {
    require(limit >= 0, "The limit is negative.");
    const std::shared_ptr<Kernel> kernel = object_of<Kernel>(handle);
    const auto most = static_cast<int>(kernel->function->max_threads);
    given(grid) = given(block) = 0;
    for (int threads = limit != 0 ? std::min(limit, most) : most; threads > 0;
         threads = (threads - 1) & -int{warp_size}) {
        const u32 blocks =
            blocks_per_multiprocessor(*kernel->function, static_cast<u64>(threads),
                                      shared_for ? shared_for(threads) : shared_bytes);
        if (const auto resident = static_cast<int>(blocks * limits::multiprocessors);
            resident * threads > *grid * *block) {
            *grid = resident;
            *block = threads;
        }
    }
}

void get_occupancy(int* blocks, CUfunction handle, int threads, std::size_t shared_bytes) {
    require(threads > 0, "The block size is not positive.");
    given(blocks) = static_cast<int>(blocks_per_multiprocessor(
        *object_of<Kernel>(handle)->function, static_cast<u64>(threads), shared_bytes));
}

void submit_launch(const CUDA_KERNEL_NODE_PARAMS& request, CUstream queue, bool is_cooperative) {
    const std::shared_ptr<Stream> stream = stream_of(queue);
    Context& context = stream->context();
    if (context.device() != current_context()->device()) {
        refuse(CUDA_ERROR_INVALID_HANDLE, "The stream is not of the current context.");
    }
    stream->submit(
        [&context, launch = make_launch(request, context.device(), is_cooperative),
         supervision = supervision_of(context)] { run_launch(launch, context, supervision); });
}

void launch(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
            unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,
            void** arguments, void** extra) {
    submit_launch(
        {kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, arguments, extra},
        stream, false);
}

void launch_cooperative(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments) {
    submit_launch(
        {kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, arguments},
        stream, true);
}

void launch_with_attributes(const CUlaunchConfig* request, CUfunction kernel, void** arguments,
                            void** extra) {
    const CUlaunchConfig& config = given(request);
    bool is_cooperative = false;
    for (const CUlaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
        if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
            is_cooperative = attribute.value.cooperative != 0;
            continue;
        }
        if (attribute.id == CU_LAUNCH_ATTRIBUTE_PRIORITY) {
            continue; // Only a hint.
        }
        require(attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                "The CPU device lacks that launch attribute.");
        const auto [x, y, z] = attribute.value.clusterDim;
        check_clusters({config.gridDimX, config.gridDimY, config.gridDimZ}, {x, y, z});
    }
    submit_launch({kernel, config.gridDimX, config.gridDimY, config.gridDimZ, config.blockDimX,
                   config.blockDimY, config.blockDimZ, config.sharedMemBytes, arguments, extra},
                  config.hStream, is_cooperative);
}

/// Reads arguments that the caller has packed into one buffer.
void copy_packed_arguments(void** extra, std::vector<std::byte>& parameters) {
    const std::byte* buffer = nullptr;
    const std::size_t* size = nullptr;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            buffer = static_cast<const std::byte*>(extra[1]);
        } else {
            require(*extra == CU_LAUNCH_PARAM_BUFFER_SIZE, "An extra launch option is unknown.");
            size = static_cast<const std::size_t*>(extra[1]);
        }
    }
    require(given(size) >= parameters.size(), "The buffer is smaller than the parameters.");
    std::copy_n(&given(buffer), parameters.size(), parameters.begin());
}

} // namespace kernels
} // namespace

Launch make_launch(const CUDA_KERNEL_NODE_PARAMS& request, int device, bool is_cooperative) {
    const std::shared_ptr<Kernel> kernel = object_of<Kernel>(request.func);
    if (kernel->device != device) {
        refuse(CUDA_ERROR_INVALID_HANDLE, "The kernel was loaded in another context.");
    }
    const Function& function = *kernel->function;
    Launch launch{kernel->program,
                  &function,
                  {request.gridDimX, request.gridDimY, request.gridDimZ},
                  {request.blockDimX, request.blockDimY, request.blockDimZ},
                  request.sharedMemBytes,
                  is_cooperative,
                  std::vector<std::byte>(function.parameter_bytes),
                  {kernels::described_arguments.begin(), kernels::described_arguments.end()}};
    check_launch(launch, kernel->most_dynamic_shared_bytes);
    if (launch.parameters.empty()) {
        return launch;
    }
    require((request.kernelParams == nullptr) != (request.extra == nullptr),
            "The arguments must be given in exactly one way.");
    if (request.extra != nullptr) {
        kernels::copy_packed_arguments(request.extra, launch.parameters);
        return launch;
    }
    for (std::size_t index = 0; index < function.parameters.size(); ++index) {
        const Field field = function.parameters[index];
        std::memcpy(launch.parameters.data() + field.offset,
                    &given(static_cast<const std::byte*>(request.kernelParams[index])), field.size);
    }
    return launch;
}

Supervision supervision_of(const Context& context) {
    const Checking checking = context.checking();
    return {checking, checking.checks != 0 ? check_grid : nullptr};
}

void add_kernel_entries(driver::Api& api) {
    using namespace kernels;
    api.describe_arguments = [](std::span<const ArgumentArray> arrays) {
        described_arguments = arrays;
    };
    api.FuncGetAttribute = entry<get_attribute>;
    api.FuncSetAttribute = entry<set_attribute>;
    api.FuncGetName = entry<get_name>;
    api.FuncGetParamInfo = entry<get_parameter>;
    api.OccupancyMaxPotentialBlockSize = entry<suggest_block_size>;
    api.OccupancyMaxActiveBlocksPerMultiprocessor = entry<get_occupancy>;
    api.LaunchKernel = entry<launch>;
    api.LaunchKernelEx = entry<launch_with_attributes>;
    api.LaunchCooperativeKernel = entry<launch_cooperative>;
}

} // namespace gx::cpu
