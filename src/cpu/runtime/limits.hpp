#pragma once

#include <array>
#include <cstdint>

namespace gx::cpu {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

using Extent = std::array<u32, 3>;

constexpr u64 volume_of(const Extent& extent) {
    return u64{extent[0]} * extent[1] * extent[2];
}

constexpr u32 warp_size = 32;
constexpr u32 cube_faces = 6;

/// Those of compute capability 7.5, and the CPU device's own.
namespace limits {

constexpr int listed_devices = 2;
constexpr int devices = 1024; ///< With the private ones.
constexpr u32 architecture = 75;
constexpr u32 multiprocessors = 16;
constexpr u32 blocks_per_multiprocessor = 16;
constexpr u32 threads_per_block = 1024;
constexpr Extent block{1024, 1024, 64};
constexpr Extent grid{0x7FFFFFFF, 65535, 65535};
constexpr u32 barriers = 16;
constexpr u32 default_shared_bytes = 48 << 10;
constexpr u32 shared_bytes = 64 << 10;
constexpr u32 constant_bytes = 64 << 10;
constexpr u32 parameter_bytes = 32764;
constexpr u32 local_bytes = 512 << 10;
constexpr u32 register_bytes = 256 << 20;
constexpr u32 dynamic_stack_bytes = 32 << 10;
constexpr u32 call_depth = 1024;
constexpr u64 heap_bytes = 256 << 20;
constexpr u32 texture_alignment = 512;
constexpr u32 texture_pitch_alignment = 32;
constexpr u32 texture_width = 131072;
constexpr u32 texture_height = 65536;
constexpr u32 texture_pitch = (2 << 20) - texture_pitch_alignment;
constexpr u32 texture_3d = 16384;
constexpr u32 texture_layers = 2048;
constexpr u64 texels = u64{1} << 32;
constexpr u32 texture_linear_width = 1 << 28;

} // namespace limits
} // namespace gx::cpu
