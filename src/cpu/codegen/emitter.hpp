#pragma once

#include "cpu/program/executable.hpp"

#include <initializer_list>
#include <span>

namespace gx::cpu {

/// A handler that computes one value for each lane from the values in its inputs.
struct Lanewise {
    Handler run = nullptr;
    bool wide = false; ///< Whether the result is.
};

using Label = u32;

/// A function's ops in the order of its text, with numbered registers and labels.
struct Draft {
    std::vector<Op> ops;
    std::vector<u32> labels; ///< The index of the op that each stands before.
    u32 registers = 0;
};

/// Drops copies of values that never change.
void forward_invariants(Draft& draft);

/// Lets memory ops use the pattern that an earlier one found in the same address register.
void share_address_patterns(std::span<Op> straight_code);

/// Gives the registers places in a frame, shared among those that are short-lived. Returns the
/// frame's size.
u64 assign_registers(Draft& draft);

/// Orders the code so that lanes which part ways meet again if the one furthest behind runs first.
std::vector<Op> lay_out(const Draft& draft);

/// Builds a Draft.
class Emitter {
public:
    explicit Emitter(ConstantPool& constants) : constants_(constants) {}

    /// A register that keeps its value from one instruction to the next.
    Slot new_register(bool wide);

    /// A register for a value that one instruction makes and uses.
    Slot temporary(bool wide);

    Slot constant(u64 value, bool wide = false) { return constants_.repeat(value, wide); }

    /// The reference lasts until the next op is emitted.
    Op& emit(Handler run, std::initializer_list<Slot> inputs = {});

    /// Emits an op whose result goes to a temporary.
    Slot apply(Lanewise operation, std::initializer_list<Slot> inputs);

    /// Copies between slots of one width. If `from` is a temporary that the latest op has
    /// made, that op writes to `to` instead, and `from` must not be used again.
    void move(Slot to, Slot from);

    Label new_label();
    void place(Label label);
    void jump(Label label);
    void branch(Label label, Slot predicate, bool taken_when);

    void set_origin(u32 origin) { origin_ = origin; }

    /// That of the ops from now on, unless they are given another.
    void set_role(Role role) { role_ = role; }

    Draft& draft() { return draft_; }

private:
    ConstantPool& constants_;
    Draft draft_;
    u32 origin_ = 0;
    Role role_ = Role::arithmetic;
    std::vector<bool> is_temporary_;
};

} // namespace gx::cpu
