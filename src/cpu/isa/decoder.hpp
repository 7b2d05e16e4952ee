#pragma once

#include "cpu/codegen/scopes.hpp"

namespace gx::cpu {

using ptx::Operand;
using ptx::Space;
using ptx::Type;

class Types {
public:
    constexpr Types(std::initializer_list<Type> types) {
        for (const Type type : types) {
            bits_ |= 1U << static_cast<u8>(type);
        }
    }

    constexpr bool contains(Type type) const { return (bits_ >> static_cast<u8>(type) & 1) != 0; }

private:
    u32 bits_ = 0;
};

using Words = std::initializer_list<std::string_view>;

inline bool is_wide(Type type) {
    return ptx::size_of(type) == 8;
}

/// A memory operand.
struct Address {
    Slot base;
    u64 offset = 0;
    u64 window = 0;
};

/// Turns one function's instructions into ops. The decoders in isa/ take an instruction's
/// modifiers and operands from here, and one that is left over refuses the instruction.
class Decoder : public Emitter {
public:
    Decoder(Unit& unit, const ptx::Function& syntax, Function& function);

    void begin(const ptx::Instruction& instruction);
    void end() const;

    std::string_view opcode() const { return instruction_->opcode; }
    bool has(std::string_view modifier) const;
    bool accept(std::string_view modifier);
    std::optional<u32> accept(Words modifiers);
    u32 expect(Words modifiers);

    /// The first type that has not been taken yet.
    Type peek_type() const;
    Type take_type(Types allowed);

    /// 1, or what .v2 or .v4 says.
    u32 take_vector_width();

    std::size_t operand_count() const { return instruction_->operands.size(); }
    const Operand& operand(std::size_t index);

    /// The parts of {a, b} or of a vector register, or the operand itself if `count` is 1.
    std::vector<Operand> elements(const Operand& vector, u32 count) const;

    Slot read(const Operand& source, Type type);
    Slot read(std::size_t index, Type type) { return read(operand(index), type); }

    /// Reads an integer, with an 8 or 16-bit one extended to 32 bits.
    Slot read_extended(std::size_t index, Type type);

    /// Ends the life of `value` if it is a temporary.
    void write(const Operand& destination, Type type, Slot value);
    void write(Type type, Slot value) { write(operand(0), type, value); }

    /// Gives the latest op one result for each destination.
    void write_results(Op& op, const std::vector<Operand>& destinations, Type type);

    /// Writes to "d" or to "d|p".
    void write_pair(Type type, Slot value, Slot predicate);

    Address address(const Operand& place, Space space);
    Slot stack_address(u64 offset);
    Symbol symbol(std::string_view name) const;

    /// The first stops only the kernels that reach the instruction, and the second the whole
    /// module.
    [[noreturn]] void unsupported(
        const std::string& reason = "is not an instruction that the CPU device supports") const;
    [[noreturn]] void invalid(const std::string& reason) const;

    Unit& unit() { return unit_; }
    Function& function() { return function_; }
    const ptx::Function& syntax() const { return syntax_; }
    Scopes& scopes() { return scopes_; }
    Slot carry() const { return carry_; }

private:
    std::string spelling() const;
    std::string blame(const std::string& reason) const;
    Slot value_of(const Operand& source, bool prefers_wide);
    Slot address_of(const Symbol& target, bool prefers_wide);
    Slot register_named(const Operand& name, const Symbol& declared);

    Unit& unit_;
    const ptx::Function& syntax_;
    Function& function_;
    Scopes scopes_;
    Slot carry_;
    const ptx::Instruction* instruction_ = nullptr;
    std::vector<std::string_view> modifiers_;
    std::size_t operands_used_ = 0;
};

} // namespace gx::cpu
