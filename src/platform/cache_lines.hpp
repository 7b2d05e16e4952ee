#pragma once

#if defined(__GNUC__)
#include <cpuid.h>
#else
#include <intrin.h>
#endif

// Hints to the processor's caches. One that lacks an instruction passes over it.

namespace gx::platform {

#if defined(__GNUC__)

inline bool can_demote_cache_lines() noexcept {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (c & bit_CLDEMOTE) != 0;
}

/// Moves a line from this core's caches to the one that all share.
inline void demote_cache_line(const void* address) noexcept {
    __asm__ volatile("cldemote %0" : : "m"(*static_cast<const char*>(address)));
}

inline void prefetch_for_writing(const void* address) noexcept {
    __asm__ volatile("prefetchw %0" : : "m"(*static_cast<const char*>(address)));
}

#else

inline bool can_demote_cache_lines() noexcept {
    int registers[4] = {};
    __cpuidex(registers, 7, 0);
    return (registers[2] & 1 << 25) != 0;
}

inline void demote_cache_line(const void* address) noexcept {
    _mm_cldemote(address);
}

inline void prefetch_for_writing(const void* address) noexcept {
    _m_prefetchw(address);
}

#endif

} // namespace gx::platform
