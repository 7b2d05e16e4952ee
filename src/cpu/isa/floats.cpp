#include "cpu/isa/floats.hpp"

#include <xmmintrin.h>

namespace gx::cpu {
namespace {
namespace floats {

struct Add {
    template <class T>
    static T of(T a, T b) {
        return canonical(a + b);
    }
};

struct Subtract {
    template <class T>
    static T of(T a, T b) {
        return canonical(a - b);
    }
};

struct Multiply {
    template <class T>
    static T of(T a, T b) {
        return canonical(a * b);
    }
};

struct FusedMultiplyAdd {
    template <class T>
    static T of(T a, T b, T c) {
        return canonical(std::fma(a, b, c));
    }
};

struct Divide {
    template <class T>
    static T of(T a, T b) {
        return canonical(a / b);
    }
};

struct Reciprocal {
    template <class T>
    static T of(T a) {
        return canonical(1 / a);
    }
};

struct SquareRoot {
    template <class T>
    static T of(T a) {
        return canonical(std::sqrt(a));
    }
};

struct ReciprocalRoot {
    template <class T>
    static T of(T a) {
        return canonical(static_cast<T>(1 / std::sqrt(double{a})));
    }
};

struct Negate {
    template <class T>
    static T of(T a) {
        return canonical(-a);
    }
};

struct Magnitude {
    template <class T>
    static T of(T a) {
        return canonical(std::fabs(a));
    }
};

/// A number wins over a NaN, and -0 is less than 0.
template <bool greater>
struct Extreme {
    template <class T>
    static T of(T a, T b) {
        const Word<T> x = to_word(a);
        const Word<T> y = to_word(b);
        const bool takes_a = (greater ? a > b : a < b) | (std::isnan(b));
        const Word<T> of_equals = greater ? x & y : x | y;
        const Word<T> of_others = takes_a ? x : y;
        return canonical(from_word<T>(a == b ? of_equals : of_others));
    }
};

struct CopySign {
    template <class T>
    static T of(T sign, T magnitude) {
        return std::copysign(magnitude, sign);
    }
};

struct Saturate {
    template <class T>
    static T of(T a) {
        return saturated(a);
    }
};

/// The reciprocal of a huge divisor is flushed, so the quotient is 0.
float divide_approximately(float a, float b) {
    return Divide::of(std::fabs(b) > 0x1p126F ? a * 0 : a, b);
}

float power_of_two(float x) {
    const float above = x > -160 ? x : -160;
    const float bounded = above < 129 ? above : 129;
    const float whole = std::nearbyint(bounded);
    const float t = (bounded - whole) * 0.693147180F;
    float sum = 1.0F / 5040;
    for (const float term : {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
        sum = std::fma(sum, t, term);
    }
    // Two factors, because the whole power may be too small or large for a float.
    const auto exponent = static_cast<s32>(whole);
    const auto scale = [](s32 power) { return std::bit_cast<float>((power + 127) << 23); };
    const float result = sum * scale(exponent >> 1) * scale(exponent - (exponent >> 1));
    return canonical(std::isnan(x) ? x : result);
}

float logarithm(float x) {
    return canonical(std::log2(x));
}

float sine(float x) {
    return canonical(std::sin(flushed(x)));
}

float cosine(float x) {
    return canonical(std::cos(x));
}

float hyperbolic_tangent(float x) {
    return canonical(std::tanh(x));
}

/// The .approx.ftz.f64 instructions see, and give, only the upper 32 bits.
template <class Operation>
u64 on_upper_word(u64 a) {
    const auto upper = [](u64 bits) {
        return bits & ((bits >> 52 & 0x7FF) == 0 ? u64{1} << 63 : ~u64{0} << 32);
    };
    const double result = Operation::of(from_word<double>(upper(a)));
    return std::isnan(result) ? u64{0x7FFFFFFF} << 32 : upper(to_word(result));
}

/// Bit n of `classes` accepts the nth of zero, subnormal, normal, infinite and NaN.
struct IsOfClass {
    template <class T>
    static bool of(T a, u32 classes) {
        using Limits = std::numeric_limits<T>;
        const T size = std::fabs(a);
        const int rank = (size > 0) + (size >= Limits::min()) + (size > Limits::max());
        return (classes >> (std::isnan(a) ? 4 : rank) & 1) != 0;
    }
};

/// Twice the result, for the operations that can round up to the least normal number from below.
template <auto function>
float doubled(float a, float b, float c = 0) {
    if constexpr (std::is_invocable_v<decltype(function), float, float, float>) {
        return function(2 * a, b, 2 * c);
    } else {
        return function(2 * a, b);
    }
}

template <auto function, bool can_underflow, class... Floats>
float flushing(Floats... inputs) {
    const float result = function(flushed(inputs)...);
    if constexpr (can_underflow) {
        // The hardware rounds to 24 bits first, and only then asks whether the result is tiny.
        constexpr float least = std::numeric_limits<float>::min();
        const bool was_tiny = (std::fabs(result) == least) &
                              (std::fabs(doubled<function>(flushed(inputs)...)) < 2 * least);
        return was_tiny ? std::copysign(0.0F, result) : flushed(result);
    } else {
        return flushed(result);
    }
}

template <auto function, bool can_underflow, class... Floats>
Lanewise flushing_form(float (* /*signature*/)(Floats...)) {
    return vectorised<flushing<function, can_underflow, Floats...>>();
}

template <auto function, bool can_underflow = false>
Lanewise single_form(Decoder& d) {
    return d.accept("ftz") ? flushing_form<function, can_underflow>(function)
                           : vectorised<function>();
}

template <class Operation>
Lanewise form_of(Decoder& d, Type type) {
    constexpr bool can_underflow = std::is_same_v<Operation, Multiply> ||
                                   std::is_same_v<Operation, Divide> ||
                                   std::is_same_v<Operation, FusedMultiplyAdd>;
    return type == Type::f64 ? vectorised<&Operation::template of<double>>()
                             : single_form<&Operation::template of<float>, can_underflow>(d);
}

Type take_float_type(Decoder& d) {
    return d.take_type({Type::f32, Type::f64});
}

void finish(Decoder& d, Type type, Lanewise operation, u32 inputs, Rounding rounding = {}) {
    std::array<Slot, 3> in;
    for (u32 index = 0; index < inputs; ++index) {
        in[index] = d.read(index + 1, type);
    }
    const Slot result = apply_rounded(d, rounding, operation, {in[0], in[1], in[2]});
    d.write(type, type == Type::f32 && d.accept("sat") ? saturate(d, result) : result);
}

template <class Operation, u32 inputs>
void decode_exact(Decoder& d) {
    const Type type = take_float_type(d);
    finish(d, type, form_of<Operation>(d, type), inputs);
}

template <class Operation, u32 inputs>
void decode_rounded(Decoder& d) {
    const Type type = take_float_type(d);
    finish(d, type, form_of<Operation>(d, type), inputs,
           accept_rounding(d).value_or(Rounding::nearest));
}

void decode_div(Decoder& d) {
    if (d.peek_type() == Type::f32 && d.accept({"approx", "full"}) == 0U) {
        finish(d, take_float_type(d), single_form<divide_approximately>(d), 2);
    } else {
        decode_rounded<Divide, 2>(d);
    }
}

template <class Operation>
void decode_approximable(Decoder& d) {
    if (!d.accept("approx")) {
        decode_rounded<Operation, 1>(d);
    } else if (d.peek_type() == Type::f64 && d.accept("ftz")) {
        finish(d, take_float_type(d), scalar<on_upper_word<Operation>>(), 1);
    } else {
        decode_exact<Operation, 1>(d);
    }
}

void decode_ex2(Decoder& d) {
    d.expect({"approx"});
    finish(d, d.take_type({Type::f32}), single_form<power_of_two>(d), 1);
}

template <auto function>
void decode_transcendental(Decoder& d) {
    d.expect({"approx"});
    finish(d, d.take_type({Type::f32}),
           d.accept("ftz") ? scalar<flushing<function, false, float>>() : scalar<function>(), 1);
}

void decode_copysign(Decoder& d) {
    const Type type = take_float_type(d);
    finish(d, type, vectorised_float<CopySign>(is_wide(type)), 2);
}

void decode_testp(Decoder& d) {
    static constexpr u32 classes[] = {0b00111, 0b01000, 0b01111, 0b10000, 0b00101, 0b00010};
    const u32 test =
        d.expect({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    const Type type = take_float_type(d);
    const Lanewise form =
        is_wide(type) ? scalar<&IsOfClass::of<double>>() : scalar<&IsOfClass::of<float>>();
    d.write(Type::pred, d.apply(form, {d.read(1, type), d.constant(classes[test])}));
}

void set_rounding(Warp& /*warp*/, const Op& op) {
    static constexpr unsigned modes[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN,
                                         _MM_ROUND_UP};
    _mm_setcsr(_MM_MASK_MASK | modes[op.immediate]);
}

float flush(float value) {
    return canonical(flushed(value));
}

template <bool flushes>
float widen_half(u16 half) {
    return half_value(flushes ? flushed(half) : half);
}

constexpr Opcode opcodes[] = {
    {"add", decode_rounded<Add, 2>},
    {"sub", decode_rounded<Subtract, 2>},
    {"mul", decode_rounded<Multiply, 2>},
    {"fma", decode_rounded<FusedMultiplyAdd, 3>},
    {"mad", decode_rounded<FusedMultiplyAdd, 3>},
    {"div", decode_div},
    {"rcp", decode_approximable<Reciprocal>},
    {"sqrt", decode_approximable<SquareRoot>},
    {"rsqrt", decode_approximable<ReciprocalRoot>},
    {"neg", decode_exact<Negate, 1>},
    {"abs", decode_exact<Magnitude, 1>},
    {"min", decode_exact<Extreme<false>, 2>},
    {"max", decode_exact<Extreme<true>, 2>},
    {"ex2", decode_ex2},
    {"lg2", decode_transcendental<logarithm>},
    {"sin", decode_transcendental<sine>},
    {"cos", decode_transcendental<cosine>},
    {"tanh", decode_transcendental<hyperbolic_tangent>},
    {"copysign", decode_copysign},
    {"testp", decode_testp},
};

} // namespace floats
} // namespace

Family float_family() {
    return floats::opcodes;
}

std::optional<Rounding> accept_rounding(Decoder& d) {
    const std::optional<u32> index = d.accept({"rn", "rz", "rm", "rp"});
    return index ? std::optional(static_cast<Rounding>(*index)) : std::nullopt;
}

Slot apply_rounded(Emitter& e, Rounding rounding, Lanewise operation,
                   std::initializer_list<Slot> inputs) {
    if (rounding == Rounding::nearest) {
        return e.apply(operation, inputs);
    }
    // The compiler cannot move arithmetic across these, since each is a handler of its own.
    e.emit(floats::set_rounding).immediate = static_cast<u64>(rounding);
    const Slot result = e.apply(operation, inputs);
    e.emit(floats::set_rounding).immediate = static_cast<u64>(Rounding::nearest);
    return result;
}

Slot flush_subnormal(Emitter& e, Slot single) {
    return e.apply(vectorised<floats::flush>(), {single});
}

Slot saturate(Emitter& e, Slot value) {
    return e.apply(vectorised_float<floats::Saturate>(value.wide), {value});
}

Slot half_to_single(Emitter& e, Slot half, bool flushes) {
    return e.apply(flushes ? scalar<floats::widen_half<true>>()
                           : vectorised<floats::widen_half<false>>(),
                   {half});
}

} // namespace gx::cpu
