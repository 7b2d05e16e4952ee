#include "cpu/checks/stores.hpp"

#include "cpu/codegen/lanewise.hpp"

#include <cstring>
#include <emmintrin.h>

namespace gx::cpu {
namespace {

ByteMask nonzero_bytes(u64 word) {
    const __m128i are_zero =
        _mm_cmpeq_epi8(_mm_cvtsi64_si128(static_cast<s64>(word)), _mm_setzero_si128());
    return static_cast<u8>(~_mm_movemask_epi8(are_zero));
}

template <class T>
ByteMask store_as(const Warp& warp, std::byte* line, const LineAccess& run) {
    ByteMask changed = 0;
    for (u32 element = 0; element < run.op->count; ++element) {
        const Word<T>* const values = warp.lanes<Word<T>>(run.op->in[1 + element]);
        for (const u32 lane : Lanes(run.lanes)) {
            const u32 offset = run.offset_of(lane) + element * u32{sizeof(T)};
            const std::atomic_ref<T> place(*reinterpret_cast<T*>(line + offset));
            const auto value = static_cast<T>(values[lane]);
            changed |= nonzero_bytes(place.load(std::memory_order_relaxed) ^ value) << offset;
            place.store(value, std::memory_order_release);
        }
    }
    return changed;
}

} // namespace

bool store_the_same(const Warp& warp, const Op& op, u32 lane, u32 other) {
    u64 differences = 0;
    for (u32 element = 0; element < op.count; ++element) {
        differences |= warp.value(op.in[1 + element], lane) ^ warp.value(op.in[1 + element], other);
    }
    return differences << (64 - 8 * op.memory.size) == 0;
}

ByteMask store_run(const Warp& warp, std::byte* line, const LineAccess& run) {
    switch (run.op->memory.size) {
    case 1: return store_as<u8>(warp, line, run);
    case 2: return store_as<u16>(warp, line, run);
    case 4: return store_as<u32>(warp, line, run);
    default: return store_as<u64>(warp, line, run);
    }
}

void store_first_run(const Warp& warp, std::byte* line, const LineAccess& run) {
    const Slot slot = run.op->in[1];
    const u32 first = *Lanes(run.lanes);
    const u32 width = slot.bytes() / warp_size;
    const auto count = static_cast<u32>(std::countr_one(run.lanes >> first));
    if (run.op->count == 1 && run.size == width && run.stride == s64{width} &&
        u64{run.lanes} >> first >> count == 0) {
        std::memcpy(line + run.offset_of(first), warp.lanes<std::byte>(slot) + u64{first} * width,
                    std::size_t{count} * width);
    } else {
        store_run(warp, line, run);
    }
}

} // namespace gx::cpu
