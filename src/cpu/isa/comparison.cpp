#include "cpu/isa/floats.hpp"

namespace gx::cpu {
namespace {
namespace comparison {

// A relation is the set of outcomes for which it holds.
enum Outcome : u32 { less = 1, equal = 2, greater = 4, unordered = 8 };

template <u32 relation>
struct Holds {
    template <class T>
    static bool of(T a, T b) {
        if constexpr ((relation & unordered) != 0) {
            return !Holds < relation ^ 15 > ::of(a, b);
        } else if constexpr (relation == (less | equal | greater)) {
            return !std::isunordered(a, b);
        } else if constexpr (relation == (less | greater)) {
            return (a < b) | (a > b);
        } else if constexpr ((relation & equal) == 0) {
            return relation == less ? a < b : a > b;
        } else if constexpr (relation == equal) {
            return a == b;
        } else {
            return (relation & less) != 0 ? a <= b : a >= b;
        }
    }
};

struct Select {
    template <class T>
    static T of(u32 predicate, T when_true, T when_false) {
        const auto mask = static_cast<T>(static_cast<s32>(predicate));
        return (when_true & mask) | (when_false & ~mask);
    }
};

template <u32 relation>
Lanewise form_for(Type type) {
    if constexpr (relation < (less | equal | greater)) {
        if (!ptx::is_float(type)) {
            return vectorised_integer<Holds<relation>>(type);
        }
    }
    return vectorised_float<Holds<relation>>(is_wide(type));
}

Slot compare(Emitter& e, u32 relation, Type type, Slot a, Slot b) {
    if ((relation & (less | greater)) == greater) {
        relation ^= less | greater;
        std::swap(a, b);
    }
    using Form = Lanewise (*)(Type);
    static constexpr Form forms[] = {nullptr,     form_for<1>, form_for<2>,  form_for<3>,
                                     nullptr,     form_for<5>, nullptr,      form_for<7>,
                                     form_for<8>, form_for<9>, form_for<10>, form_for<11>,
                                     nullptr,     form_for<13>};
    return e.apply(forms[relation](type), {a, b});
}

u32 take_relation(Decoder& d, Type type) {
    if (ptx::is_float(type)) {
        return 1 + d.expect({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                             "gtu", "neu", "geu"});
    }
    static constexpr u32 unsigned_relations[] = {less, less | equal, greater, greater | equal};
    const std::optional<u32> index =
        ptx::is_signed(type) ? std::nullopt : d.accept({"lo", "ls", "hi", "hs"});
    return index ? unsigned_relations[*index] : 1 + d.expect({"lt", "eq", "le", "gt", "ne", "ge"});
}

/// The part that set and setp share.
class Comparison {
public:
    explicit Comparison(Decoder& d)
        : d_(d), type_(d.take_type(is_half(d.peek_type()) ? half_types : register_types)),
          relation_(take_relation(d, type_)), combination_(d.accept({"and", "or", "xor"})),
          flushes_((type_ == Type::f32 || is_half(type_)) && d.accept("ftz")) {}

    bool is_of_pairs() const { return type_ == Type::f16x2; }

    Slot outcome(bool of_upper_halves = false) {
        const Slot a = input(1, of_upper_halves);
        return compare(d_, relation_, type_, a, input(2, of_upper_halves));
    }

    Slot combined(Slot predicate) {
        static constexpr Slot (*combine[])(Emitter&, Slot, Slot) = {bitwise_and, bitwise_or,
                                                                    bitwise_xor};
        return combination_ ? combine[*combination_](d_, predicate, d_.read(3, Type::pred))
                            : predicate;
    }

private:
    static constexpr Types half_types{Type::f16, Type::f16x2};

    static bool is_half(Type type) { return type == Type::f16 || type == Type::f16x2; }

    Slot input(std::size_t index, bool upper_half) {
        if (!ptx::is_float(type_)) {
            return d_.read_extended(index, type_);
        }
        const Slot value = d_.read(index, type_);
        if (is_half(type_)) {
            return half_to_single(
                d_, upper_half ? shift_right(d_, Type::u32, value, d_.constant(16)) : value,
                flushes_);
        }
        return flushes_ ? flush_subnormal(d_, value) : value;
    }

    Decoder& d_;
    Type type_;
    u32 relation_;
    std::optional<u32> combination_;
    bool flushes_;
};

void decode_setp(Decoder& d) {
    Comparison comparison(d);
    const Slot first = comparison.outcome();
    if (d.operand(0).kind != Operand::Kind::pair) {
        d.write(Type::pred, comparison.combined(first));
        return;
    }
    const Slot second =
        comparison.combined(comparison.is_of_pairs() ? comparison.outcome(true) : invert(d, first));
    d.write_pair(Type::pred, comparison.combined(first), second);
}

void decode_set(Decoder& d) {
    const Type type = d.take_type(
        {Type::u16, Type::s16, Type::u32, Type::s32, Type::f16, Type::f16x2, Type::f32});
    const u32 truth = type == Type::f32 ? 0x3F800000 : ptx::is_float(type) ? 0x3C003C00 : ~u32{0};
    Comparison comparison(d);
    Slot result = comparison.combined(comparison.outcome());
    if (comparison.is_of_pairs()) {
        result =
            select(d, d.constant(0xFFFF), result, comparison.combined(comparison.outcome(true)));
    }
    d.write(type, bitwise_and(d, result, d.constant(truth)));
}

void decode_selp(Decoder& d) {
    const Type type = d.take_type(register_types);
    d.write(type, select(d, d.read(3, Type::pred), d.read(1, type), d.read(2, type)));
}

void decode_slct(Decoder& d) {
    const Type type = d.take_type(register_types);
    const Type tested = d.take_type({Type::s32, Type::f32});
    Slot value = d.read(3, tested);
    if (tested == Type::f32 && d.accept("ftz")) {
        value = flush_subnormal(d, value);
    }
    const Slot holds = compare(d, greater | equal, tested, value, d.constant(0));
    d.write(type, select(d, holds, d.read(1, type), d.read(2, type)));
}

constexpr Opcode opcodes[] = {
    {"setp", decode_setp}, {"set", decode_set}, {"selp", decode_selp}, {"slct", decode_slct}};

} // namespace comparison
} // namespace

Family comparison_family() {
    return comparison::opcodes;
}

Slot select(Emitter& e, Slot predicate, Slot when_true, Slot when_false) {
    return e.apply(vectorised_bits<comparison::Select>(when_true.wide),
                   {predicate, when_true, when_false});
}

Slot is_less(Emitter& e, Type type, Slot a, Slot b) {
    return comparison::compare(e, comparison::less, type, a, b);
}

} // namespace gx::cpu
