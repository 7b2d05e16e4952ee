#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

#include <algorithm>
#include <limits>

namespace gx::cpu {
namespace {
namespace integer {

struct Add {
    template <class T>
    static T of(T a, T b) {
        return a + b;
    }
};

struct Subtract {
    template <class T>
    static T of(T a, T b) {
        return a - b;
    }
};

struct MultiplyLow {
    template <class T>
    static T of(T a, T b) {
        return a * b;
    }
};

struct MultiplyAdd {
    template <class T>
    static T of(T a, T b, T c) {
        return a * b + c;
    }
};

template <class Narrow, class Wide>
Wide multiply_wide(Narrow a, Narrow b) {
    return Wide{a} * Wide{b};
}

struct MultiplyHigh {
    template <class T>
    static T of(T a, T b) {
        if constexpr (sizeof(T) == 4) {
            using Wide = std::conditional_t<std::is_signed_v<T>, s64, u64>;
            return static_cast<T>(static_cast<u64>(multiply_wide<T, Wide>(a, b)) >> 32);
        } else {
            const auto x = static_cast<u64>(a);
            const auto y = static_cast<u64>(b);
            constexpr u64 low = 0xFFFFFFFF;
            const u64 middle = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
            u64 high = (x >> 32) * (y >> 32) + (middle >> 32) +
                       (((x & low) * (y >> 32) + (middle & low)) >> 32);
            if constexpr (std::is_signed_v<T>) {
                high -= (a < 0 ? y : 0) + (b < 0 ? x : 0);
            }
            return static_cast<T>(high);
        }
    }
};

template <class T, u32 shift>
u32 multiply_24(T a, T b) {
    const auto low_24 = [](T value) { return s64{static_cast<T>(to_word(value) << 8) >> 8}; };
    return static_cast<u32>(low_24(a) * low_24(b) >> shift);
}

template <int sign>
s32 add_saturating(s32 a, s32 b) {
    using Limits = std::numeric_limits<s32>;
    return static_cast<s32>(std::clamp<s64>(a + s64{sign} * b, Limits::min(), Limits::max()));
}

// The ISA leaves division by zero open. The hardware gives all ones.
struct Divide {
    template <class T>
    static Word<T> of(T a, T b) {
        if (std::is_signed_v<T> && b == static_cast<T>(-1)) {
            return 0 - to_word(a);
        }
        return b == 0 ? ~Word<T>{0} : to_word<T>(a / b);
    }
};

struct Remainder {
    template <class T>
    static Word<T> of(T a, T b) {
        if (std::is_signed_v<T> && b == static_cast<T>(-1)) {
            return 0;
        }
        return b == 0 ? ~Word<T>{0} : to_word<T>(a % b);
    }
};

struct Minimum {
    template <class T>
    static T of(T a, T b) {
        return a < b ? a : b;
    }
};

struct Maximum {
    template <class T>
    static T of(T a, T b) {
        return a < b ? b : a;
    }
};

/// dp4a and dp2a, once b's bytes have been shifted into place.
template <class A, class B>
u32 dot_product(u32 a, u32 b, u32 c) {
    for (u32 part = 0; part < sizeof(u32) / sizeof(A); ++part) {
        c += static_cast<u32>(static_cast<A>(a >> bits_in<A> * part) *
                              static_cast<B>(b >> 8 * part));
    }
    return c;
}

Slot add_or_saturate(Decoder& d, Type type, Slot a, Slot b) {
    return type == Type::s32 && d.accept("sat") ? d.apply(scalar<add_saturating<1>>(), {a, b})
                                                : add(d, a, b);
}

void decode_add(Decoder& d) {
    const Type type = d.take_type(integer_types);
    d.write(type, add_or_saturate(d, type, d.read(1, type), d.read(2, type)));
}

void decode_sub(Decoder& d) {
    const Type type = d.take_type(integer_types);
    const Slot a = d.read(1, type);
    const Slot b = d.read(2, type);
    d.write(type, type == Type::s32 && d.accept("sat")
                      ? d.apply(scalar<add_saturating<-1>>(), {a, b})
                      : subtract(d, a, b));
}

void decode_multiply(Decoder& d) {
    enum Half : u32 { low, high, both };
    const Type type = d.take_type(integer_types);
    const u32 half = is_wide(type) ? d.expect({"lo", "hi"}) : d.expect({"lo", "hi", "wide"});
    const bool adds = d.opcode() == "mad";
    const Slot a = half == low ? d.read(1, type) : d.read_extended(1, type);
    const Slot b = half == low ? d.read(2, type) : d.read_extended(2, type);
    if (adds && half == low) {
        d.write(type, d.apply(vectorised_bits<MultiplyAdd>(a.wide), {a, b, d.read(3, type)}));
        return;
    }
    Slot product;
    if (half == both && ptx::size_of(type) == 4) {
        product = d.apply(type == Type::s32 ? vectorised<multiply_wide<s32, s64>>()
                                            : vectorised<multiply_wide<u32, u64>>(),
                          {a, b});
    } else {
        product = multiply(d, type, a, b, half == high);
    }
    const Type result = half != both ? type : product.wide ? Type::b64 : Type::b32;
    d.write(result, adds ? add_or_saturate(d, result, product, d.read(3, result)) : product);
}

void decode_multiply_24(Decoder& d) {
    const Type type = d.take_type({Type::u32, Type::s32});
    const Lanewise forms[2][2] = {{scalar<multiply_24<u32, 0>>(), scalar<multiply_24<u32, 16>>()},
                                  {scalar<multiply_24<s32, 0>>(), scalar<multiply_24<s32, 16>>()}};
    const Slot product = d.apply(forms[type == Type::s32][d.expect({"lo", "hi"})],
                                 {d.read(1, type), d.read(2, type)});
    d.write(type,
            d.opcode() == "mad24" ? add_or_saturate(d, type, product, d.read(3, type)) : product);
}

template <Lanewise (*form)(Type)>
void decode_binary(Decoder& d) {
    const Type type = d.take_type(integer_types);
    d.write(type, d.apply(form(type), {d.read_extended(1, type), d.read_extended(2, type)}));
}

void decode_sad(Decoder& d) {
    const Type type = d.take_type(integer_types);
    const Slot a = d.read_extended(1, type);
    const Slot b = d.read_extended(2, type);
    const Slot distance = subtract(d, maximum(d, type, a, b), minimum(d, type, a, b));
    d.write(type, add(d, distance, d.read(3, type)));
}

void decode_sign_change(Decoder& d) {
    const Type type = d.take_type({Type::s16, Type::s32, Type::s64});
    const Slot a = d.read_extended(1, type);
    const Slot negated = subtract(d, d.constant(0, a.wide), a);
    d.write(type, d.opcode() == "neg" ? negated : maximum(d, type, a, negated));
}

template <class Unsigned, class Signed>
void decode_dot_product(Decoder& d) {
    const bool a_is_signed = d.take_type({Type::u32, Type::s32}) == Type::s32;
    const bool b_is_signed = d.take_type({Type::u32, Type::s32}) == Type::s32;
    Slot b = d.read(2, Type::b32);
    if (sizeof(Signed) == 2 && d.expect({"lo", "hi"}) == 1) {
        b = shift_right(d, Type::u32, b, d.constant(16));
    }
    const Lanewise forms[2][2] = {
        {scalar<dot_product<Unsigned, u8>>(), scalar<dot_product<Unsigned, s8>>()},
        {scalar<dot_product<Signed, u8>>(), scalar<dot_product<Signed, s8>>()}};
    d.write(Type::b32, d.apply(forms[a_is_signed][b_is_signed],
                               {d.read(1, Type::b32), b, d.read(3, Type::b32)}));
}

constexpr Opcode opcodes[] = {
    {"add", decode_add},
    {"sub", decode_sub},
    {"mul", decode_multiply},
    {"mad", decode_multiply},
    {"mul24", decode_multiply_24},
    {"mad24", decode_multiply_24},
    {"div", decode_binary<scalar_integer<Divide>>},
    {"rem", decode_binary<scalar_integer<Remainder>>},
    {"min", decode_binary<vectorised_integer<Minimum>>},
    {"max", decode_binary<vectorised_integer<Maximum>>},
    {"sad", decode_sad},
    {"neg", decode_sign_change},
    {"abs", decode_sign_change},
    {"dp4a", decode_dot_product<u8, s8>},
    {"dp2a", decode_dot_product<u16, s16>},
};

} // namespace integer
} // namespace

Family integer_family() {
    return integer::opcodes;
}

Slot add(Emitter& e, Slot a, Slot b) {
    return e.apply(vectorised_bits<integer::Add>(a.wide), {a, b});
}

Slot subtract(Emitter& e, Slot a, Slot b) {
    return e.apply(vectorised_bits<integer::Subtract>(a.wide), {a, b});
}

Slot minimum(Emitter& e, Type type, Slot a, Slot b) {
    return e.apply(vectorised_integer<integer::Minimum>(type), {a, b});
}

Slot maximum(Emitter& e, Type type, Slot a, Slot b) {
    return e.apply(vectorised_integer<integer::Maximum>(type), {a, b});
}

Slot multiply(Emitter& e, Type type, Slot a, Slot b, bool high) {
    if (high && ptx::size_of(type) > 2) {
        return e.apply(vectorised_integer<integer::MultiplyHigh>(type), {a, b});
    }
    const Slot low = e.apply(vectorised_bits<integer::MultiplyLow>(a.wide), {a, b});
    return high ? shift_right(e, Type::u32, low, e.constant(16)) : low;
}

} // namespace gx::cpu
