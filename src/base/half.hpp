#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace gx {

/// An IEEE 754 binary16 number, which C++20 lacks.
struct Float16 {
    std::uint16_t bits;

    /// Rounds to nearest, ties to even.
    static Float16 from(double value) {
        if (std::isnan(value)) {
            return {0x7FFF};
        }
        const int sign = std::signbit(value) ? 0x8000 : 0;
        const double magnitude = std::fabs(value);
        if (magnitude >= 65520.0) {
            return {static_cast<std::uint16_t>(sign | 0x7C00)};
        }
        const auto biased = static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52);
        const int exponent = std::max(biased - 1023, -14);
        // A significand that rounds up to 2048 carries into the exponent, as it should.
        const auto significand = static_cast<int>(std::rint(magnitude * two_to(10 - exponent)));
        return {static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + significand))};
    }

    double value() const {
        const int exponent = bits >> 10 & 0x1F;
        const int fraction = bits & 0x3FF;
        double magnitude = (fraction + 1024) * two_to(exponent - 25);
        if (exponent == 0) {
            magnitude = fraction * two_to(-24);
        } else if (exponent == 0x1F) {
            using Limits = std::numeric_limits<double>;
            magnitude = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
        }
        return (bits & 0x8000) != 0 ? -magnitude : magnitude;
    }

private:
    static double two_to(int power) {
        return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + power) << 52);
    }
};

} // namespace gx
