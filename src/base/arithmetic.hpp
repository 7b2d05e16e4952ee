#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <limits>

namespace gx {

/// No range of real memory has this many bytes.
constexpr std::uint64_t beyond_any_memory = std::uint64_t{1} << 48;

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

inline std::uint64_t add_sizes(std::uint64_t a, std::uint64_t b) {
    if (b > std::numeric_limits<std::uint64_t>::max() - a) {
        fail(Cause::overflow, "The size ", a, " + ", b, " overflows 64 bits.");
    }
    return a + b;
}

inline std::uint64_t multiply_sizes(std::uint64_t a, std::uint64_t b) {
    if (a != 0 && b > std::numeric_limits<std::uint64_t>::max() / a) {
        fail(Cause::overflow, "The size ", a, " x ", b, " overflows 64 bits.");
    }
    return a * b;
}

inline std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
    return multiply_sizes(divide_up(value, alignment), alignment);
}

} // namespace gx
