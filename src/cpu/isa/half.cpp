#include "base/half.hpp"
#include "cpu/isa/floats.hpp"

// Halves are worked on as doubles, in which a product and a sum of them round as if exact.

namespace gx::cpu {
namespace {
namespace half {

enum Option : u32 { flushes = 1, saturates = 2, is_pair = 4 };

using Formula = double (*)(double a, double b, double c);

template <Formula formula>
u32 compute(u32 a, u32 b, u32 c, u32 options) {
    const auto tidy = [&](u16 bits) { return (options & flushes) != 0 ? flushed(bits) : bits; };
    const auto part = [&](u32 shift) -> u32 {
        const auto value = [&](u32 word) {
            return half_value(tidy(static_cast<u16>(word >> shift)));
        };
        const double exact = formula(value(a), value(b), value(c));
        // Below this, a number stays subnormal when it is rounded to 11 bits.
        const bool is_tiny = (options & flushes) != 0 && std::fabs(exact) < 0x1.ffep-15;
        const double kept = is_tiny ? std::copysign(0.0, exact) : exact;
        return Float16::from((options & saturates) != 0 ? saturated(kept) : kept).bits;
    };
    return (options & is_pair) != 0 ? part(16) << 16 | part(0) : part(0);
}

double sum(double a, double b, double /*c*/) {
    return a + b;
}
double difference(double a, double b, double /*c*/) {
    return a - b;
}
double product(double a, double b, double /*c*/) {
    return a * b;
}
double product_and_sum(double a, double b, double c) {
    return a * b + c;
}
double negation(double a, double /*b*/, double /*c*/) {
    return -a;
}
double magnitude(double a, double /*b*/, double /*c*/) {
    return std::fabs(a);
}
double power_of_two(double a, double /*b*/, double /*c*/) {
    return std::exp2(a);
}
double hyperbolic_tangent(double a, double /*b*/, double /*c*/) {
    return std::tanh(a);
}

template <Formula formula, u32 inputs>
void decode(Decoder& d) {
    const Type type = d.take_type({Type::f16, Type::f16x2});
    u32 options = type == Type::f16x2 ? u32{is_pair} : 0;
    options |= d.accept("ftz") ? u32{flushes} : 0;
    if (inputs > 1) {
        d.accept("rn");
        options |= d.accept("sat") ? u32{saturates} : 0;
    }
    const auto input = [&](u32 index) {
        return index <= inputs ? d.read(index, type) : d.constant(0);
    };
    d.write(type, d.apply(scalar<compute<formula>>(),
                          {input(1), input(2), input(3), d.constant(options)}));
}

template <Formula formula>
void decode_approximate(Decoder& d) {
    d.expect({"approx"});
    decode<formula, 1>(d);
}

constexpr Opcode opcodes[] = {
    {"add", decode<sum, 2>},
    {"sub", decode<difference, 2>},
    {"mul", decode<product, 2>},
    {"fma", decode<product_and_sum, 3>},
    {"neg", decode<negation, 1>},
    {"abs", decode<magnitude, 1>},
    {"ex2", decode_approximate<power_of_two>},
    {"tanh", decode_approximate<hyperbolic_tangent>},
};

} // namespace half
} // namespace

Family half_family() {
    return half::opcodes;
}

} // namespace gx::cpu
