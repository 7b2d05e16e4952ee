#pragma once

#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

#include <cmath>
#include <limits>

// What the floating-point families share.

namespace gx::cpu {

enum class Rounding : u8 { nearest, zero, down, up };

/// .rn, .rz, .rm or .rp
std::optional<Rounding> accept_rounding(Decoder& d);

/// Applies `operation` with the processor's rounding mode set.
Slot apply_rounded(Emitter& e, Rounding rounding, Lanewise operation,
                   std::initializer_list<Slot> inputs);

Slot flush_subnormal(Emitter& e, Slot single);
Slot saturate(Emitter& e, Slot value);
Slot half_to_single(Emitter& e, Slot half, bool flushes = false);

/// The GPU's single-precision units give one NaN only. Its double-precision ones keep payloads.
inline float canonical(float value) {
    return std::bit_cast<float>(std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<u32>(value));
}

inline double canonical(double value) {
    return value;
}

inline float flushed(float value) {
    const auto bits = std::bit_cast<u32>(value);
    return std::bit_cast<float>((bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits);
}

inline u16 flushed(u16 half) {
    return (half & 0x7C00) == 0 ? half & 0x8000 : half;
}

/// Clamps to [0, 1], with a NaN and -0 giving 0.
template <class T>
T saturated(T value) {
    const T positive = value > 0 ? value : T{0};
    return positive < 1 ? positive : T{1};
}

inline float half_value(u16 half) {
    const u32 magnitude = half & 0x7FFFU;
    const u32 normal = (magnitude << 13) + (112 << 23);
    const u32 subnormal =
        std::bit_cast<u32>(static_cast<float>(static_cast<s32>(magnitude)) * 0x1p-24F);
    const u32 finite = magnitude < 0x400 ? subnormal : normal;
    const u32 bits = (magnitude == 0x7C00 ? 0x7F800000 : finite) | (half & 0x8000U) << 16;
    return std::bit_cast<float>(magnitude > 0x7C00 ? 0x7FFFFFFF : bits);
}

} // namespace gx::cpu
