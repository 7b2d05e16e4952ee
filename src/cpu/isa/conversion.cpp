#include "base/half.hpp"
#include "cpu/isa/floats.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace conversion {

template <class From, class To>
To cast(From value) {
    return static_cast<To>(value);
}

template <class To>
struct IntegerTo {
    template <class T>
    static To of(T value) {
        return static_cast<To>(value);
    }
};

/// Truncates and saturates.
template <class From>
struct FloatTo {
    template <class T>
    static T of(From value) {
        using Limits = std::numeric_limits<T>;
        constexpr auto lowest = static_cast<From>(Limits::min());
        constexpr From too_high = static_cast<From>(T{1} << (Limits::digits - 1)) * 2;
        constexpr bool nan_sets_top_bit = sizeof(From) == 8 || sizeof(T) == 8;
        constexpr auto of_nan = static_cast<T>(Word<T>{nan_sets_top_bit} << (bits_in<T> - 1));
        const From above = value > lowest ? value : lowest;
        const auto inside = static_cast<T>(above < too_high ? above : lowest);
        const T bounded = value >= too_high ? Limits::max() : inside;
        return std::isnan(value) ? of_nan : bounded;
    }
};

template <Rounding rounding>
struct RoundToWhole {
    template <class T>
    static T of(T value) {
        switch (rounding) {
        case Rounding::nearest: return canonical(std::nearbyint(value));
        case Rounding::zero: return canonical(std::trunc(value));
        case Rounding::down: return canonical(std::floor(value));
        default: return canonical(std::ceil(value));
        }
    }
};

float narrow_and_flush(double value) {
    // Doubled, it rounds to 24 bits even where the result itself has fewer.
    const bool is_tiny =
        std::fabs(static_cast<float>(2 * value)) < 2 * std::numeric_limits<float>::min();
    return static_cast<float>(is_tiny ? std::copysign(0.0, value) : value);
}

bool is_number(double value) {
    return !std::isnan(value);
}

template <class T>
u16 to_half_of(T value, u32 mode) {
    if (sizeof(T) == 8 && std::isnan(value)) {
        const u64 bits = to_word(value);
        return static_cast<u16>((bits >> 48 & 0x8000) | 0x7E00 | (bits >> 42 & 0x1FF));
    }
    const auto rounding = static_cast<Rounding>(mode);
    const Float16 nearest = Float16::from(value);
    if (rounding == Rounding::nearest || std::isnan(value)) {
        return nearest.bits;
    }
    const double error = std::fabs(nearest.value()) - std::fabs(double{value});
    if (rounding == (std::signbit(value) ? Rounding::down : Rounding::up)) {
        return error < 0 ? nearest.bits + 1 : nearest.bits;
    }
    return error > 0 ? nearest.bits - 1 : nearest.bits;
}

Slot round_to_whole(Emitter& e, Slot value, Rounding rounding) {
    static constexpr Lanewise (*forms[])(bool) = {vectorised_float<RoundToWhole<Rounding::nearest>>,
                                                  vectorised_float<RoundToWhole<Rounding::zero>>,
                                                  vectorised_float<RoundToWhole<Rounding::down>>,
                                                  vectorised_float<RoundToWhole<Rounding::up>>};
    return e.apply(forms[static_cast<u8>(rounding)](value.wide), {value});
}

Slot to_half(Emitter& e, Slot value, Rounding rounding) {
    const Lanewise convert =
        value.wide ? scalar<to_half_of<double>>() : scalar<to_half_of<float>>();
    return e.apply(convert, {value, e.constant(static_cast<u8>(rounding))});
}

/// Clamps an extended integer of type `from` to what `bits` bits can hold.
Slot clamp(Emitter& e, Slot value, Type from, u32 bits, bool is_signed) {
    const u64 highest = ~u64{0} >> (64 - bits + (is_signed ? 1 : 0));
    const u32 from_bits = 8 * ptx::size_of(from) - (ptx::is_signed(from) ? 1 : 0);
    if (ptx::is_signed(from) && (!is_signed || bits <= from_bits)) {
        value = maximum(e, from, value, e.constant(is_signed ? ~highest : 0, value.wide));
    }
    if (static_cast<u32>(std::bit_width(highest)) < from_bits) {
        value = minimum(e, from, value, e.constant(highest, value.wide));
    }
    return value;
}

Slot between_integers(Decoder& d, Type to, Type from) {
    Slot value = d.read_extended(1, from);
    if (d.accept("sat")) {
        value = clamp(d, value, from, 8 * ptx::size_of(to), ptx::is_signed(to));
    }
    return extend(d, resize(d, value, is_wide(to), ptx::is_signed(from)), to);
}

Rounding take_rounding(Decoder& d) {
    const std::optional<Rounding> rounding = accept_rounding(d);
    if (!rounding) {
        d.unsupported();
    }
    return *rounding;
}

Slot integer_to_float(Decoder& d, Type to, Type from) {
    const Rounding rounding = take_rounding(d);
    d.accept("ftz");
    const Lanewise form = to == Type::f32 ? vectorised_integer<IntegerTo<float>>(from)
                                          : vectorised_integer<IntegerTo<double>>(from);
    Slot value = apply_rounded(d, rounding, form, {d.read_extended(1, from)});
    if (rounding == Rounding::down && !ptx::is_signed(from)) {
        // A compiler may convert an unsigned number by a subtraction, which gives -0 in this mode.
        value = bitwise_and(d, value, d.constant(value.wide ? INT64_MAX : INT32_MAX, value.wide));
    }
    value = d.accept("sat") ? saturate(d, value) : value;
    return to == Type::f16 ? to_half(d, value, rounding) : value;
}

/// The source as a single or a double.
Slot read_float(Decoder& d, Type from, bool flushes) {
    const Slot value = d.read(1, from);
    if (from == Type::f16) {
        return half_to_single(d, value);
    }
    return from == Type::f32 && flushes ? flush_subnormal(d, value) : value;
}

std::optional<u32> accept_whole_rounding(Decoder& d) {
    return d.accept({"rni", "rzi", "rmi", "rpi"});
}

Slot float_to_integer(Decoder& d, Type to, Type from) {
    d.accept("sat");
    const std::optional<u32> whole_rounding = accept_whole_rounding(d);
    if (!whole_rounding) {
        d.unsupported();
    }
    const auto rounding = static_cast<Rounding>(*whole_rounding);
    Slot value = read_float(d, from, d.accept("ftz"));
    if (rounding != Rounding::zero) {
        value = round_to_whole(d, value, rounding);
    }
    const Slot whole = d.apply(value.wide ? scalar_integer<FloatTo<double>>(to)
                                          : vectorised_integer<FloatTo<float>>(to),
                               {value});
    if (ptx::size_of(to) >= 4) {
        return whole;
    }
    const u32 bits = 8 * ptx::size_of(to);
    const Slot narrow =
        clamp(d, whole, ptx::is_signed(to) ? Type::s32 : Type::u32, bits, ptx::is_signed(to));
    if (from != Type::f64 || ptx::is_signed(to)) {
        return narrow;
    }
    return select(d, d.apply(scalar<is_number>(), {value}), narrow,
                  d.constant(u64{1} << (bits - 1)));
}

Slot between_floats(Decoder& d, Type to, Type from) {
    const bool flushes = (to == Type::f32 || from == Type::f32) && d.accept("ftz");
    const Rounding rounding =
        ptx::size_of(to) < ptx::size_of(from) ? take_rounding(d) : Rounding::nearest;
    Slot value = read_float(d, from, flushes && to != Type::f16);
    if (const std::optional<u32> whole = to == from ? accept_whole_rounding(d) : std::nullopt) {
        value = round_to_whole(d, value, static_cast<Rounding>(*whole));
    }
    value = d.accept("sat") ? saturate(d, value) : value;
    if (to == Type::f16) {
        return to_half(d, value, rounding);
    }
    if (value.wide && to == Type::f32) {
        return apply_rounded(
            d, rounding, flushes ? scalar<narrow_and_flush>() : vectorised<cast<double, float>>(),
            {value});
    }
    return !value.wide && to == Type::f64 ? d.apply(vectorised<cast<float, double>>(), {value})
                                          : value;
}

void decode_pack(Decoder& d) {
    d.expect({"sat"});
    const u32 kind = d.expect({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
    const u32 bits = 2U << kind / 2;
    const Type from = d.take_type({Type::s32});
    Slot packed = bits == 16 ? d.constant(0) : d.read(3, d.take_type({Type::b32}));
    for (const std::size_t index : {1, 2}) {
        const Slot field = clamp(d, d.read(index, from), from, bits, kind % 2 == 1);
        packed =
            select(d, d.constant((1U << bits) - 1), field, shift_left(d, packed, d.constant(bits)));
    }
    d.write(Type::u32, packed);
}

void decode_cvt(Decoder& d) {
    if (d.accept("pack")) {
        decode_pack(d);
        return;
    }
    static constexpr Types types{Type::u8,  Type::u16, Type::u32, Type::u64, Type::s8, Type::s16,
                                 Type::s32, Type::s64, Type::f16, Type::f32, Type::f64};
    const Type to = d.take_type(types);
    const Type from = d.take_type(types);
    if (ptx::is_float(from)) {
        d.write(to, (ptx::is_float(to) ? between_floats : float_to_integer)(d, to, from));
    } else {
        d.write(to, (ptx::is_float(to) ? integer_to_float : between_integers)(d, to, from));
    }
}

constexpr Opcode opcodes[] = {{"cvt", decode_cvt}};

} // namespace conversion
} // namespace

Family conversion_family() {
    return conversion::opcodes;
}

Slot extend(Emitter& e, Slot value, Type type) {
    using conversion::cast;
    switch (ptx::size_of(type)) {
    case 1:
        return e.apply(type == Type::s8 ? vectorised<cast<s8, s32>>() : vectorised<cast<u8, u32>>(),
                       {value});
    case 2:
        return e.apply(type == Type::s16 ? vectorised<cast<s16, s32>>()
                                         : vectorised<cast<u16, u32>>(),
                       {value});
    default: return value;
    }
}

Slot resize(Emitter& e, Slot value, bool wide, bool is_signed) {
    using conversion::cast;
    if (value.wide == wide) {
        return value;
    }
    if (value.wide) {
        return e.apply(vectorised<cast<u64, u32>>(), {value});
    }
    return e.apply(is_signed ? vectorised<cast<s32, s64>>() : vectorised<cast<u32, u64>>(),
                   {value});
}

} // namespace gx::cpu
