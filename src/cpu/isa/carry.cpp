#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

// As in the hardware, a subtraction adds the complement, so its carry means "no borrow".

namespace gx::cpu {
namespace {
namespace carry {

struct Sum {
    template <class T>
    static T of(T a, T b, u32 carry) {
        return a + b + (carry & 1);
    }
};

struct CarryOut {
    template <class T>
    static bool of(T a, T b, u32 carry) {
        const T sum = Sum::of(a, b, carry);
        return ((a & b) | ((a | b) & ~sum)) >> (bits_in<T> - 1) != 0;
    }
};

void decode(Decoder& d) {
    const Type type = d.take_type({Type::u32, Type::s32, Type::u64, Type::s64});
    const bool subtracts = d.opcode().starts_with("sub");
    Slot a = d.read(1, type);
    Slot b = d.read(2, type);
    if (subtracts) {
        b = invert(d, b);
    } else if (d.opcode().starts_with("mad")) {
        a = multiply(d, type, a, b, d.expect({"lo", "hi"}) == 1);
        b = d.read(3, type);
    }
    const Slot carry = d.opcode().ends_with('c') ? d.carry() : d.constant(subtracts ? 1 : 0);
    const Slot sum = d.apply(vectorised_bits<Sum>(a.wide), {a, b, carry});
    if (d.accept("cc")) {
        d.move(d.carry(), d.apply(vectorised_bits<CarryOut>(a.wide), {a, b, carry}));
    }
    d.write(type, sum);
}

constexpr Opcode opcodes[] = {{"add", decode},  {"sub", decode},  {"mad", decode},
                              {"addc", decode}, {"subc", decode}, {"madc", decode}};

} // namespace carry
} // namespace

Family carry_family() {
    return carry::opcodes;
}

} // namespace gx::cpu
