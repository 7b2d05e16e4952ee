#pragma once

#include <xmmintrin.h>

#include <cstdint>

namespace gx::platform {

/// Gives the thread IEEE defaults (exceptions masked, round to nearest, subnormals kept) for a
/// scope, then puts the host's mode back. Pascal hosts run with exceptions unmasked, and threads
/// inherit the mode of the thread that starts them.
class DefaultFloatingPoint {
public:
    DefaultFloatingPoint() noexcept : sse_(_mm_getcsr()), x87_(read_x87()) {
        if ((sse_ & ~sse_flags) != sse_default) {
            _mm_setcsr(sse_default);
        }
        if ((x87_ & x87_masks) != x87_masks) {
            write_x87(x87_ | x87_masks);
        }
    }

    ~DefaultFloatingPoint() {
        if (_mm_getcsr() != sse_) {
            _mm_setcsr(sse_);
        }
        if ((x87_ & x87_masks) != x87_masks) {
            write_x87(x87_);
        }
    }

    DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
    DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

private:
    static constexpr unsigned sse_default = 0x1F80;
    static constexpr unsigned sse_flags = 0x3F;
    static constexpr std::uint16_t x87_masks = 0x3F;

#if defined(__GNUC__)
    static std::uint16_t read_x87() noexcept {
        std::uint16_t control = 0;
        __asm__ volatile("fnstcw %0" : "=m"(control));
        return control;
    }

    static void write_x87(std::uint16_t control) noexcept {
        // A flag left pending would trap as soon as it is unmasked.
        __asm__ volatile("fnclex; fldcw %0" : : "m"(control));
    }
#else
    // MSVC's 64-bit code never uses the x87 unit.
    static std::uint16_t read_x87() noexcept { return x87_masks; }
    static void write_x87(std::uint16_t) noexcept {}
#endif

    unsigned sse_;
    std::uint16_t x87_;
};

/// .NET may call with the upper halves of the vector registers in use, which on Intel's processors
/// slows every SSE instruction in gx and the driver. No calling convention preserves them.
inline void clear_upper_vector_halves() noexcept {
#if defined(__GNUC__)
    if (__builtin_cpu_supports("avx")) {
        __asm__ volatile("vzeroupper");
    }
#endif
}

} // namespace gx::platform
