#include "cpu/codegen/emitter.hpp"

#include "cpu/codegen/lanewise.hpp"
#include "cpu/machine/flow.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {

template <class T>
T unchanged(T value) {
    return value;
}

} // namespace

Slot Emitter::new_register(bool wide) {
    is_temporary_.push_back(false);
    return {draft_.registers++, Bank::frame, wide};
}

Slot Emitter::temporary(bool wide) {
    is_temporary_.push_back(true);
    return {draft_.registers++, Bank::frame, wide};
}

Op& Emitter::emit(Handler run, std::initializer_list<Slot> inputs) {
    Op& op = draft_.ops.emplace_back();
    op.run = run;
    op.origin = origin_;
    op.role = role_;
    std::ranges::copy(inputs, op.in.begin());
    return op;
}

Slot Emitter::apply(Lanewise operation, std::initializer_list<Slot> inputs) {
    return emit(operation.run, inputs).out[0] = temporary(operation.wide);
}

void Emitter::move(Slot to, Slot from) {
    if (from.bank == Bank::frame && is_temporary_[from.offset]) {
        std::array<Slot, 4>& outputs = draft_.ops.back().out;
        if (const auto output = std::ranges::find(outputs, from); output != outputs.end()) {
            *output = to;
            return;
        }
    }
    const Lanewise copy = to.wide ? vectorised<unchanged<u64>>() : vectorised<unchanged<u32>>();
    Op& op = emit(copy.run, {from});
    op.out[0] = to;
    op.role = Role::copy;
}

Label Emitter::new_label() {
    draft_.labels.push_back(0);
    return static_cast<Label>(draft_.labels.size() - 1);
}

void Emitter::place(Label label) {
    draft_.labels[label] = static_cast<u32>(draft_.ops.size());
}

void Emitter::jump(Label label) {
    Op& op = emit(run_jump);
    op.flow = Flow::jump;
    op.target = static_cast<s32>(label);
}

void Emitter::branch(Label label, Slot predicate, bool taken_when) {
    Op& op = emit(run_branch, {predicate});
    op.flow = Flow::branch;
    op.role = Role::branch;
    op.target = static_cast<s32>(label);
    op.immediate = taken_when ? 0 : all_lanes;
}

} // namespace gx::cpu
