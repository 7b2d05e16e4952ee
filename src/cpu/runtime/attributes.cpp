#include "cpu/runtime/attributes.hpp"

#include "cpu/runtime/limits.hpp"

#include <cuda.h>

#include <utility>

namespace gx::cpu {

std::optional<int> device_attribute(int attribute) {
#define GX_ATTRIBUTE(name, value) {CU_DEVICE_ATTRIBUTE_##name, value}
    static constexpr std::pair<int, u32> values[] = {
        GX_ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR, limits::architecture / 10),
        GX_ATTRIBUTE(COMPUTE_CAPABILITY_MINOR, limits::architecture % 10),
        GX_ATTRIBUTE(MULTIPROCESSOR_COUNT, limits::multiprocessors),
        GX_ATTRIBUTE(WARP_SIZE, warp_size),
        GX_ATTRIBUTE(CLOCK_RATE, 1'000'000),
        GX_ATTRIBUTE(MAX_THREADS_PER_BLOCK, limits::threads_per_block),
        GX_ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR, limits::threads_per_block),
        GX_ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR, limits::blocks_per_multiprocessor),
        GX_ATTRIBUTE(MAX_BLOCK_DIM_X, limits::block[0]),
        GX_ATTRIBUTE(MAX_BLOCK_DIM_Y, limits::block[1]),
        GX_ATTRIBUTE(MAX_BLOCK_DIM_Z, limits::block[2]),
        GX_ATTRIBUTE(MAX_GRID_DIM_X, limits::grid[0]),
        GX_ATTRIBUTE(MAX_GRID_DIM_Y, limits::grid[1]),
        GX_ATTRIBUTE(MAX_GRID_DIM_Z, limits::grid[2]),
        GX_ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK, limits::default_shared_bytes),
        GX_ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, limits::shared_bytes),
        GX_ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, limits::shared_bytes),
        GX_ATTRIBUTE(MAX_REGISTERS_PER_BLOCK, 65536),
        GX_ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR, 65536),
        GX_ATTRIBUTE(TOTAL_CONSTANT_MEMORY, limits::constant_bytes),
        GX_ATTRIBUTE(MAX_PITCH, 0x7FFFFFFF),
        GX_ATTRIBUTE(TEXTURE_ALIGNMENT, limits::texture_alignment),
        GX_ATTRIBUTE(TEXTURE_PITCH_ALIGNMENT, limits::texture_pitch_alignment),
        GX_ATTRIBUTE(SURFACE_ALIGNMENT, limits::texture_alignment),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE1D_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH, limits::texture_linear_width),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE1D_LAYERED_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE1D_LAYERED_LAYERS, limits::texture_layers),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_HEIGHT, limits::texture_height),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, limits::texture_height),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_PITCH, limits::texture_pitch),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT, limits::texture_height),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_LAYERS, limits::texture_layers),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE3D_WIDTH, limits::texture_3d),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE3D_HEIGHT, limits::texture_3d),
        GX_ATTRIBUTE(MAXIMUM_TEXTURE3D_DEPTH, limits::texture_3d),
        GX_ATTRIBUTE(MAXIMUM_SURFACE1D_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_SURFACE2D_WIDTH, limits::texture_width),
        GX_ATTRIBUTE(MAXIMUM_SURFACE2D_HEIGHT, limits::texture_height),
        GX_ATTRIBUTE(MAXIMUM_SURFACE3D_WIDTH, limits::texture_3d),
        GX_ATTRIBUTE(MAXIMUM_SURFACE3D_HEIGHT, limits::texture_3d),
        GX_ATTRIBUTE(MAXIMUM_SURFACE3D_DEPTH, limits::texture_3d),
        GX_ATTRIBUTE(ASYNC_ENGINE_COUNT, 2),
        GX_ATTRIBUTE(GPU_OVERLAP, 1),
        GX_ATTRIBUTE(CONCURRENT_KERNELS, 1),
        GX_ATTRIBUTE(UNIFIED_ADDRESSING, 1),
        GX_ATTRIBUTE(CAN_MAP_HOST_MEMORY, 1),
        GX_ATTRIBUTE(HOST_REGISTER_SUPPORTED, 1),
        GX_ATTRIBUTE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1),
        GX_ATTRIBUTE(MANAGED_MEMORY, 1),
        GX_ATTRIBUTE(CONCURRENT_MANAGED_ACCESS, 1),
        GX_ATTRIBUTE(CAN_USE_64_BIT_STREAM_MEM_OPS, 1),
        GX_ATTRIBUTE(MEMORY_POOLS_SUPPORTED, 1),
        GX_ATTRIBUTE(COOPERATIVE_LAUNCH, 1),
        GX_ATTRIBUTE(CLUSTER_LAUNCH, 1),
    };
#undef GX_ATTRIBUTE
    for (const auto& [known, value] : values) {
        if (known == attribute) {
            return static_cast<int>(value);
        }
    }
    return attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX ? std::optional(0) : std::nullopt;
}

} // namespace gx::cpu
