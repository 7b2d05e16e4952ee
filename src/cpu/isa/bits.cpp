#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace bits {

constexpr u32 not_found = ~u32{0};

template <class T>
T low_bits(u32 count) {
    return count >= bits_in<T> ? ~T{0} : (T{1} << count) - 1;
}

struct CountOnes {
    template <class T>
    static u32 of(T a) {
        return static_cast<u32>(std::popcount(a));
    }
};

struct CountLeadingZeros {
    template <class T>
    static u32 of(T a) {
        return static_cast<u32>(std::countl_zero(a));
    }
};

struct Reverse {
    template <class T>
    static T of(T a) {
        T mask = ~T{0};
        for (u32 step = bits_in<T> / 2; step != 0; step /= 2) {
            mask ^= mask << step;
            a = (a >> step & mask) | (a << step & ~mask);
        }
        return a;
    }
};

template <bool as_shift>
struct FindLeadingBit {
    template <class T>
    static u32 of(T a) {
        const Word<T> magnitude = std::cmp_less(a, 0) ? ~to_word(a) : to_word(a);
        const u32 zeros = CountLeadingZeros::of(magnitude);
        return magnitude == 0 ? not_found : as_shift ? zeros : bits_in<T> - 1 - zeros;
    }
};

u32 find_nth_set(u32 mask, u32 base, s32 offset) {
    if (offset == 0) {
        return base < 32 && (mask >> base & 1) != 0 ? base : not_found;
    }
    const s32 step = offset > 0 ? 1 : -1;
    for (u32 position = base; position < 32; position += static_cast<u32>(step)) {
        offset -= (mask >> position & 1) != 0 ? step : 0;
        if (offset == 0) {
            return position;
        }
    }
    return not_found;
}

struct Extract {
    template <class T>
    static Word<T> of(T a, u8 position, u8 length) {
        const u32 present =
            position < bits_in<T> ? std::min<u32>(length, bits_in<T> - position) : 0;
        const Word<T> mask = low_bits<Word<T>>(present);
        const Word<T> field = to_word(a) >> position % bits_in<T> & mask;
        const u32 top = std::min<u32>(position + length - 1, bits_in<T> - 1);
        const bool is_negative = std::is_signed_v<T> && length != 0 && (a >> top & 1) != 0;
        return is_negative ? field | ~mask : field;
    }
};

struct Insert {
    template <class T>
    static T of(T field, T base, u8 position, u8 length) {
        if (position >= bits_in<T>) {
            return base;
        }
        const T mask = low_bits<T>(length) << position;
        return (base & ~mask) | (field << position & mask);
    }
};

u32 permute(u32 a, u32 b, u32 selectors) {
    const u64 bytes = u64{b} << 32 | a;
    u32 result = 0;
    for (u32 place = 0; place < 4; ++place) {
        const u32 selector = selectors >> 4 * place;
        const u32 byte = bytes >> 8 * (selector & 7) & 0xFF;
        result |= ((selector & 8) != 0 ? (byte >> 7) * 0xFF : byte) << 8 * place;
    }
    return result;
}

/// Each of prmt's modes is a choice among four ordinary selectors.
u32 choose_selectors(u64 choices, u32 choice) {
    return static_cast<u32>(choices >> 16 * (choice & 3));
}

template <class Operation>
void decode_unary(Decoder& d) {
    const Type type = d.take_type({Type::b32, Type::b64});
    d.write(type, d.apply(scalar_bits<Operation>(is_wide(type)), {d.read(1, type)}));
}

constexpr Types field_types{Type::u32, Type::u64, Type::s32, Type::s64};

void decode_bfind(Decoder& d) {
    const Type type = d.take_type(field_types);
    const Lanewise find = d.accept("shiftamt") ? scalar_integer<FindLeadingBit<true>>(type)
                                               : scalar_integer<FindLeadingBit<false>>(type);
    d.write(Type::u32, d.apply(find, {d.read(1, type)}));
}

void decode_fns(Decoder& d) {
    const Type type = d.take_type({Type::b32});
    d.write(type,
            d.apply(scalar<find_nth_set>(), {d.read(1, type), d.read(2, type), d.read(3, type)}));
}

void decode_bfe(Decoder& d) {
    const Type type = d.take_type(field_types);
    d.write(type, d.apply(scalar_integer<Extract>(type),
                          {d.read(1, type), d.read(2, Type::u32), d.read(3, Type::u32)}));
}

void decode_bfi(Decoder& d) {
    const Type type = d.take_type({Type::b32, Type::b64});
    d.write(type, d.apply(scalar_bits<Insert>(is_wide(type)),
                          {d.read(1, type), d.read(2, type), d.read(3, Type::u32),
                           d.read(4, Type::u32)}));
}

Slot read_bit_count(Decoder& d, std::size_t index, bool wraps) {
    const Slot count = d.read(index, Type::u32);
    return wraps ? bitwise_and(d, count, d.constant(31))
                 : minimum(d, Type::u32, count, d.constant(32));
}

void decode_szext(Decoder& d) {
    const Type type = d.take_type({Type::u32, Type::s32});
    const Slot length = read_bit_count(d, 2, d.expect({"clamp", "wrap"}) == 1);
    d.write(type, d.apply(scalar_integer<Extract>(type), {d.read(1, type), d.constant(0), length}));
}

void decode_bmsk(Decoder& d) {
    const Type type = d.take_type({Type::b32});
    const bool wraps = d.expect({"clamp", "wrap"}) == 1;
    d.write(type, d.apply(scalar_bits<Insert>(false),
                          {d.constant(~u32{0}), d.constant(0), read_bit_count(d, 1, wraps),
                           read_bit_count(d, 2, wraps)}));
}

void decode_prmt(Decoder& d) {
    static constexpr u64 choices[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                      0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                      0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
    const Type type = d.take_type({Type::b32});
    Slot selectors = d.read(3, type);
    if (const std::optional<u32> mode = d.accept({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
        selectors =
            d.apply(scalar<choose_selectors>(), {d.constant(choices[*mode], true), selectors});
    }
    d.write(type, d.apply(scalar<permute>(), {d.read(1, type), d.read(2, type), selectors}));
}

constexpr Opcode opcodes[] = {
    {"popc", decode_unary<CountOnes>},
    {"clz", decode_unary<CountLeadingZeros>},
    {"brev", decode_unary<Reverse>},
    {"bfind", decode_bfind},
    {"fns", decode_fns},
    {"bfe", decode_bfe},
    {"bfi", decode_bfi},
    {"szext", decode_szext},
    {"bmsk", decode_bmsk},
    {"prmt", decode_prmt},
};

} // namespace bits
} // namespace

Family bit_family() {
    return bits::opcodes;
}

} // namespace gx::cpu
