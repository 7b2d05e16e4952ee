#pragma once

#include "cpu/isa/decoder.hpp"

#include <span>

namespace gx::cpu {

/// Emits the ops for the decoder's instruction.
void decode_instruction(Decoder& d);

struct Opcode {
    std::string_view name;
    void (*decode)(Decoder&);
};

using Family = std::span<const Opcode>;

Family atomic_family();
Family bit_family();
Family carry_family();
Family collective_family();
Family comparison_family();
Family control_family();
Family conversion_family();
Family float_family();
Family half_family();
Family integer_family();
Family load_store_family();
Family logic_family();
Family move_family();
Family surface_family();
Family texture_family();
Family video_family();

inline constexpr Types integer_types{Type::u16, Type::u32, Type::u64,
                                     Type::s16, Type::s32, Type::s64};

/// What a register of up to 64 bits can be moved, selected or compared as.
inline constexpr Types register_types{Type::b16, Type::b32, Type::b64, Type::u16,
                                      Type::u32, Type::u64, Type::s16, Type::s32,
                                      Type::s64, Type::f32, Type::f64};

// Steps that several families are built from. Each returns the slot of its result.

Slot add(Emitter& e, Slot a, Slot b);
Slot subtract(Emitter& e, Slot a, Slot b);
Slot minimum(Emitter& e, Type type, Slot a, Slot b);
Slot maximum(Emitter& e, Type type, Slot a, Slot b);

/// The low or high half of a product. 16-bit factors must have been extended.
Slot multiply(Emitter& e, Type type, Slot a, Slot b, bool high);

Slot invert(Emitter& e, Slot a);
Slot bitwise_and(Emitter& e, Slot a, Slot b);
Slot bitwise_or(Emitter& e, Slot a, Slot b);
Slot bitwise_xor(Emitter& e, Slot a, Slot b);
Slot shift_left(Emitter& e, Slot a, Slot count);
Slot shift_right(Emitter& e, Type type, Slot a, Slot count);
Slot select(Emitter& e, Slot predicate, Slot when_true, Slot when_false);
Slot is_less(Emitter& e, Type type, Slot a, Slot b);

/// Defines the upper bits of an 8 or 16-bit integer.
Slot extend(Emitter& e, Slot value, Type type);

/// Truncates 64 bits to 32, or extends 32 to 64.
Slot resize(Emitter& e, Slot value, bool wide, bool is_signed);

Slot emit_stack_address(Emitter& e, u64 offset);
std::optional<Slot> read_special_register(Decoder& d, const Operand& name);

/// Takes the state space from the modifiers.
Space take_space(Decoder& d);
u64 window_of(const Decoder& d, Space space);

/// A parameter in .reg space is passed on the stack all the same.
void load_from_stack(Decoder& d, const Operand& destination, Field field);
void store_on_stack(Decoder& d, const Operand& source, Field field);

Label branch_target(Decoder& d);

} // namespace gx::cpu
