#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

#include <algorithm>
#include <limits>

// The video instructions work on whole words, or on their halves or bytes, as 33-bit numbers.

namespace gx::cpu {
namespace {
namespace video {

enum class Action : u8 { add, subtract, average, distance, min, max, compare, left, right };
enum class Then : u8 { merge, add, min, max };

/// All of an instruction's modifiers, which its op takes as a 64-bit constant.
struct Form {
    Action action : 4;
    Then then : 2;
    u8 saturates : 1;
    u8 wraps : 1;
    u8 a_is_signed : 1;
    u8 b_is_signed : 1;
    u8 d_is_signed : 1;
    u8 relation : 5; ///< Bits for less, equal and greater.
    u8 bits;         ///< In each part of the result.
    u8 parts;        ///< A mask of the parts of the result to work on.
    u16 a_selectors; ///< For each part, a hexadecimal digit that says where its input lies.
    u16 b_selectors;
};

s64 field_of(u64 word, u32 start, u32 bits, bool is_signed) {
    const u64 top = word >> start << (64 - bits);
    return is_signed ? static_cast<s64>(top) >> (64 - bits) : static_cast<s64>(top >> (64 - bits));
}

s64 act(const Form& form, s64 a, s64 b) {
    const s64 count = form.wraps ? b & 31 : std::min<s64>(b, 32);
    switch (form.action) {
    case Action::add: return a + b;
    case Action::subtract: return a - b;
    case Action::average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Action::distance: return a > b ? a - b : b - a;
    case Action::min: return std::min(a, b);
    case Action::max: return std::max(a, b);
    case Action::compare: return form.relation >> (a < b ? 0 : a == b ? 1 : 2) & 1;
    case Action::left: return field_of(static_cast<u64>(a) << count, 0, 34, true);
    default: return a >> count;
    }
}

/// Combines the result for one part with `c`.
u32 deliver(const Form& form, s64 value, u32 part, u32 c) {
    const s64 all_ones = (s64{1} << form.bits) - 1;
    if (form.saturates) {
        // The hardware lets a whole unsigned word wrap round at the top.
        value = form.d_is_signed
                    ? std::clamp(value, ~(all_ones / 2), all_ones / 2)
                    : std::clamp<s64>(value, 0, form.bits == 32 ? INT64_MAX : all_ones);
    }
    const s64 other = field_of(c, 0, 32, form.d_is_signed);
    const auto mask = static_cast<u32>(all_ones << part * form.bits);
    switch (form.then) {
    case Then::add: return static_cast<u32>(value + other);
    case Then::min: return static_cast<u32>(std::min(value, other));
    case Then::max: return static_cast<u32>(std::max(value, other));
    default: return (static_cast<u32>(value << part * form.bits) & mask) | (c & ~mask);
    }
}

u32 on_parts(u32 a, u32 b, u32 c, u64 packed_form) {
    const auto form = std::bit_cast<Form>(packed_form);
    const u64 both = u64{b} << 32 | a;
    for (const u32 part : Lanes(form.parts)) {
        const auto input = [&](u32 selectors, bool is_signed) {
            return field_of(both, (selectors >> 4 * part & 7) * form.bits % 64, form.bits,
                            is_signed);
        };
        c = deliver(form,
                    act(form, input(form.a_selectors, form.a_is_signed),
                        input(form.b_selectors, form.b_is_signed)),
                    part, c);
    }
    return c;
}

u32 on_words(s64 a, s64 b, u32 c, u64 packed_form) {
    const auto form = std::bit_cast<Form>(packed_form);
    return deliver(form, act(form, a, b), 0, c);
}

bool take_sign(Decoder& d) {
    return d.take_type({Type::u32, Type::s32}) == Type::s32;
}

Form take_form(Decoder& d, Action action) {
    Form form{};
    form.action = action;
    form.d_is_signed = action != Action::compare && take_sign(d);
    form.a_is_signed = take_sign(d);
    form.b_is_signed = take_sign(d);
    if (action == Action::compare) {
        form.relation = 1 + d.expect({"lt", "eq", "le", "gt", "ne", "ge"});
    } else if (action >= Action::left) {
        form.wraps = d.expect({"clamp", "wrap"});
        if (form.b_is_signed) {
            d.unsupported();
        }
    }
    form.saturates = d.accept("sat");
    const std::optional<u32> then = d.accept({"add", "min", "max"});
    form.then = then ? static_cast<Then>(*then + 1) : Then::merge;
    return form;
}

/// The digits of a selector such as .b3210 or .h1, as a hexadecimal number.
u32 digits_of(Decoder& d, std::string_view selector, u32 bits, u32 highest) {
    if (selector.size() < 2 || selector.size() > 1 + 32 / bits ||
        selector[0] != (bits == 8 ? 'b' : 'h')) {
        d.invalid("has a selector that it cannot take");
    }
    u32 digits = 0;
    for (const char digit : selector.substr(1)) {
        if (static_cast<u32>(digit - '0') > highest) {
            d.invalid("has a selector that it cannot take");
        }
        digits = digits << 4 | static_cast<u32>(digit - '0');
    }
    return digits;
}

Operand without_selector(const Operand& operand) {
    Operand whole = operand;
    whole.component = {};
    return whole;
}

template <Action action, u8 bits>
void decode_parts(Decoder& d) {
    constexpr u32 count = 32 / bits;
    Form form = take_form(d, action);
    const auto selectors = [&](std::size_t index, u32 otherwise) {
        const std::string_view text = d.operand(index).component;
        return static_cast<u16>(text.empty() ? otherwise : digits_of(d, text, bits, 2 * count - 1));
    };
    form.bits = bits;
    form.a_selectors = selectors(1, 0x3210);
    form.b_selectors = selectors(2, bits == 8 ? 0x7654 : 0x32);
    const std::string_view mask = d.operand(0).component;
    form.parts = mask.empty() ? (1 << count) - 1 : 0;
    for (std::size_t digit = 1; digit < mask.size(); ++digit) {
        form.parts |= 1 << (digits_of(d, mask, bits, count - 1) >> 4 * (digit - 1) & 3);
    }
    const auto input = [&](std::size_t index) {
        return d.read(without_selector(d.operand(index)), Type::b32);
    };
    d.write(without_selector(d.operand(0)), Type::b32,
            d.apply(scalar<on_parts>(),
                    {input(1), input(2), input(3), d.constant(std::bit_cast<u64>(form), true)}));
}

/// The size and the index of the part that an operand's selector names.
std::pair<u32, u32> selected_part(Decoder& d, const Operand& operand) {
    if (operand.component.empty()) {
        return {32, 0};
    }
    const u32 bits = operand.component[0] == 'b' ? 8 : 16;
    return {bits, digits_of(d, operand.component, bits, 32 / bits - 1) & 3};
}

Slot read_part(Decoder& d, const Operand& operand, bool is_signed) {
    const auto [bits, part] = selected_part(d, operand);
    const Slot word = d.read(without_selector(operand), Type::u64);
    return shift_right(d, is_signed ? Type::s64 : Type::u64,
                       shift_left(d, word, d.constant(64 - bits * (part + 1))),
                       d.constant(64 - bits));
}

/// A selector on the destination is refused: with one, the hardware departs from the ISA.
template <Action action>
void decode_word(Decoder& d) {
    Form form = take_form(d, action);
    form.bits = 32;
    d.write(Type::b32, d.apply(scalar<on_words>(),
                               {read_part(d, d.operand(1), form.a_is_signed),
                                read_part(d, d.operand(2), form.b_is_signed),
                                d.operand_count() > 3 ? d.read(3, Type::b32) : d.constant(0),
                                d.constant(std::bit_cast<u64>(form), true)}));
}

template <bool is_signed>
u32 finish_product(s64 sum, u32 shift, bool saturates) {
    using Result = std::conditional_t<is_signed, s32, u32>;
    using Wide = std::conditional_t<is_signed, s64, u64>;
    using Limits = std::numeric_limits<Result>;
    const auto scaled = static_cast<s64>(static_cast<Wide>(sum) >> shift);
    return static_cast<u32>(saturates ? std::clamp<s64>(scaled, Limits::min(), Limits::max())
                                      : scaled);
}

void decode_vmad(Decoder& d) {
    take_sign(d);
    const bool a_is_signed = take_sign(d);
    const bool b_is_signed = take_sign(d);
    const bool negates_product = d.operand(1).negated != d.operand(2).negated;
    const bool negates_c = d.operand(3).negated;
    const bool is_signed = a_is_signed || b_is_signed || negates_product || negates_c;
    const auto term = [&](std::size_t index, bool extends_sign) {
        Operand plain = d.operand(index);
        plain.negated = false;
        // The hardware takes a whole word as signed, whatever its type.
        return read_part(d, plain, extends_sign || plain.component.empty());
    };
    const Slot product = multiply(d, Type::u64, term(1, a_is_signed), term(2, b_is_signed), false);
    const Slot start = d.constant(d.accept("po") ? 1 : 0, true);
    const Slot partial = (negates_product ? subtract : add)(d, start, product);
    const Slot sum = (negates_c ? subtract : add)(d, partial, term(3, is_signed));
    const std::optional<u32> scale = d.accept({"shr7", "shr15"});
    d.write(Type::b32,
            d.apply(is_signed ? scalar<finish_product<true>>() : scalar<finish_product<false>>(),
                    {sum, d.constant(scale ? 7 + 8 * *scale : 0),
                     d.constant(d.accept("sat") ? 1 : 0)}));
}

constexpr Opcode opcodes[] = {
    {"vmad", decode_vmad},
    {"vadd", decode_word<Action::add>},
    {"vsub", decode_word<Action::subtract>},
    {"vabsdiff", decode_word<Action::distance>},
    {"vmin", decode_word<Action::min>},
    {"vmax", decode_word<Action::max>},
    {"vset", decode_word<Action::compare>},
    {"vshl", decode_word<Action::left>},
    {"vshr", decode_word<Action::right>},
    {"vadd2", decode_parts<Action::add, 16>},
    {"vsub2", decode_parts<Action::subtract, 16>},
    {"vavrg2", decode_parts<Action::average, 16>},
    {"vabsdiff2", decode_parts<Action::distance, 16>},
    {"vmin2", decode_parts<Action::min, 16>},
    {"vmax2", decode_parts<Action::max, 16>},
    {"vset2", decode_parts<Action::compare, 16>},
    {"vadd4", decode_parts<Action::add, 8>},
    {"vsub4", decode_parts<Action::subtract, 8>},
    {"vavrg4", decode_parts<Action::average, 8>},
    {"vabsdiff4", decode_parts<Action::distance, 8>},
    {"vmin4", decode_parts<Action::min, 8>},
    {"vmax4", decode_parts<Action::max, 8>},
    {"vset4", decode_parts<Action::compare, 8>},
};

} // namespace video
} // namespace

Family video_family() {
    return video::opcodes;
}

} // namespace gx::cpu
