#pragma once

#include "base/error.hpp"
#include "cpu/program/executable.hpp"
#include "ptx/syntax.hpp"

#include <unordered_map>

namespace gx::cpu {

/// Code that a GPU may run and the CPU device cannot. It stops only the kernels that reach it.
class Unsupported : public Failure {
public:
    Unsupported(u32 line, const std::string& reason)
        : Failure(Status::compile, concat("PTX line ", line, ": ", reason)) {}
};

/// What a name stands for.
struct Symbol {
    enum class Kind : u8 {
        registers, ///< `value` is the number of a group of registers.
        stack,     ///< `value` is an offset in the stack frame.
        parameter, ///< `value` is an offset in the kernel's parameters.
        shared,    ///< `value` is an index into the program's shared variables.
        global,    ///< `value` is the address, for constant memory too.
        function,  ///< `value` is an index into the program's functions.
        label,     ///< `value` is its number.
        targets,   ///< `targets` is the list.
        prototype,
        unsupported, ///< A variable of a kind that the CPU device lacks.
    };

    Kind kind{};
    u64 value = 0;
    const ptx::Variable* variable = nullptr;
    const ptx::Targets* targets = nullptr;
};

using SymbolTable = std::unordered_map<std::string_view, Symbol>;

/// One PTX text of a program that is being loaded.
struct Unit {
    Executable& program;
    int device;
    ptx::Module syntax;
    SymbolTable symbols;
    std::map<u32, u32> files; ///< From the text's numbers to the program's.

    /// Makes room for a shared, global or constant variable.
    Symbol define(const ptx::Variable& variable);

    /// Writes the initial value of a variable that `define` made, once every name is known.
    void initialise(const Symbol& symbol);
};

/// Places a variable at the end of `bytes`, which it refuses to take past `limit`.
Field append_field(u32& bytes, const ptx::Variable& variable, u32 limit, const char* what);

/// Throws the message for a name that is not declared, or that no linked text defines.
[[noreturn]] void fail_undefined(const Unit& unit, std::string_view name, u32 line);

} // namespace gx::cpu
