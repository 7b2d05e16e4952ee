#pragma once

#include "cpu/codegen/emitter.hpp"
#include "cpu/codegen/symbols.hpp"

namespace gx::cpu {

/// The names in force at a point in a function's body, and the storage behind them.
class Scopes {
public:
    Scopes(Unit& unit, Function& function, Emitter& emitter)
        : unit_(unit), function_(function), emitter_(emitter) {}

    void open();
    void close();

    void declare(std::string_view name, const Symbol& symbol, u32 line);
    void declare(const ptx::Variable& variable);

    /// Takes room in the stack frame until the innermost scope closes.
    Field reserve(const ptx::Variable& variable);

    /// A name from a range, such as %r7, comes back with a value of its own.
    std::optional<Symbol> find(std::string_view name) const;

    /// One element of a register, which is made on first use.
    Slot register_of(const Symbol& symbol, u32 element);

private:
    struct Scope {
        SymbolTable names;
        SymbolTable ranges;
        u32 stack_bytes = 0;
    };

    Unit& unit_;
    Function& function_;
    Emitter& emitter_;
    std::vector<Scope> scopes_;
    std::unordered_map<u64, Slot> registers_;
    u64 register_groups_ = 0;
    u32 stack_bytes_ = 0;
    u32 lasting_stack_bytes_ = 0;
};

} // namespace gx::cpu
