#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace logic {

struct And {
    template <class T>
    static T of(T a, T b) {
        return a & b;
    }
};

struct Or {
    template <class T>
    static T of(T a, T b) {
        return a | b;
    }
};

struct Xor {
    template <class T>
    static T of(T a, T b) {
        return a ^ b;
    }
};

struct IsZero {
    template <class T>
    static T of(T a) {
        return a == 0 ? 1 : 0;
    }
};

struct ShiftLeft {
    template <class T>
    static T of(T a, u32 count) {
        const T keep = T{0} - (T{count} < bits_in<T> ? 1 : 0);
        return (a << (T{count} % bits_in<T>)) & keep;
    }
};

struct ShiftRight {
    template <class T>
    static Word<T> of(T a, u32 count) {
        using Bits = Word<T>;
        // A negative number is shifted as its complement, which brings in ones.
        const Bits sign = std::is_signed_v<T> ? Bits{0} - (to_word(a) >> (bits_in<T> - 1)) : 0;
        const Bits keep = Bits{0} - (Bits{count} < bits_in<T> ? 1 : 0);
        return (((to_word(a) ^ sign) >> (Bits{count} % bits_in<T>)) & keep) ^ sign;
    }
};

u32 funnel_left(u32 low, u32 high, u32 count) {
    return ShiftLeft::of(high, count) | ShiftRight::of(low, 32 - count);
}

u32 funnel_right(u32 low, u32 high, u32 count) {
    return ShiftRight::of(low, count) | ShiftLeft::of(high, 32 - count);
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
    const auto row = [&](u32 index) { return 0 - (table >> index & 1); };
    const auto choose = [](u32 bit, u32 zero, u32 one) { return (~bit & zero) | (bit & one); };
    return choose(a, choose(b, choose(c, row(0), row(1)), choose(c, row(2), row(3))),
                  choose(b, choose(c, row(4), row(5)), choose(c, row(6), row(7))));
}

constexpr Types bit_types{Type::b16, Type::b32, Type::b64};
constexpr Types logic_types{Type::pred, Type::b16, Type::b32, Type::b64};

template <Slot (*combine)(Emitter&, Slot, Slot)>
void decode_binary(Decoder& d) {
    const Type type = d.take_type(logic_types);
    d.write(type, combine(d, d.read(1, type), d.read(2, type)));
}

void decode_not(Decoder& d) {
    const Type type = d.take_type(logic_types);
    d.write(type, invert(d, d.read(1, type)));
}

void decode_cnot(Decoder& d) {
    const Type type = d.take_type(bit_types);
    d.write(type, d.apply(scalar_bits<IsZero>(is_wide(type)), {d.read_extended(1, type)}));
}

void decode_lop3(Decoder& d) {
    const Type type = d.take_type({Type::b32});
    const Slot result = d.apply(vectorised<look_up>(), {d.read(1, type), d.read(2, type),
                                                        d.read(3, type), d.read(4, type)});
    if (const std::optional<u32> combination = d.accept({"and", "or"})) {
        const auto combine = combination == 0U ? bitwise_and : bitwise_or;
        const Slot is_set = is_less(d, Type::u32, d.constant(0), result);
        d.write_pair(type, result, combine(d, is_set, d.read(5, Type::pred)));
    } else {
        d.write(type, result);
    }
}

void decode_shl(Decoder& d) {
    const Type type = d.take_type(bit_types);
    d.write(type, shift_left(d, d.read(1, type), d.read(2, Type::u32)));
}

void decode_shr(Decoder& d) {
    const Type type = d.take_type(d.peek_type() <= Type::b64 ? bit_types : integer_types);
    d.write(type, shift_right(d, type, d.read_extended(1, type), d.read(2, Type::u32)));
}

void decode_shf(Decoder& d) {
    const Type type = d.take_type({Type::b32});
    const Lanewise shift =
        d.expect({"l", "r"}) == 0 ? vectorised<funnel_left>() : vectorised<funnel_right>();
    const Slot count = d.expect({"clamp", "wrap"}) == 0
                           ? minimum(d, Type::u32, d.read(3, type), d.constant(32))
                           : bitwise_and(d, d.read(3, type), d.constant(31));
    d.write(type, d.apply(shift, {d.read(1, type), d.read(2, type), count}));
}

constexpr Opcode opcodes[] = {
    {"and", decode_binary<bitwise_and>},
    {"or", decode_binary<bitwise_or>},
    {"xor", decode_binary<bitwise_xor>},
    {"not", decode_not},
    {"cnot", decode_cnot},
    {"lop3", decode_lop3},
    {"shl", decode_shl},
    {"shr", decode_shr},
    {"shf", decode_shf},
};

} // namespace logic
} // namespace

Family logic_family() {
    return logic::opcodes;
}

Slot invert(Emitter& e, Slot a) {
    return bitwise_xor(e, a, e.constant(~u64{0}, a.wide));
}

Slot bitwise_and(Emitter& e, Slot a, Slot b) {
    return e.apply(vectorised_bits<logic::And>(a.wide), {a, b});
}

Slot bitwise_or(Emitter& e, Slot a, Slot b) {
    return e.apply(vectorised_bits<logic::Or>(a.wide), {a, b});
}

Slot bitwise_xor(Emitter& e, Slot a, Slot b) {
    return e.apply(vectorised_bits<logic::Xor>(a.wide), {a, b});
}

Slot shift_left(Emitter& e, Slot a, Slot count) {
    return e.apply(vectorised_bits<logic::ShiftLeft>(a.wide), {a, count});
}

Slot shift_right(Emitter& e, Type type, Slot a, Slot count) {
    return e.apply(vectorised_integer<logic::ShiftRight>(type), {a, count});
}

} // namespace gx::cpu
