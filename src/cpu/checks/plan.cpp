#include "cpu/checks/plan.hpp"

#include "cpu/checks/dataflow.hpp"

namespace gx::cpu {
namespace {

/// A variable that is never given a value becomes a register that is never written.
std::vector<Slot> find_unwritten_registers(const Function& function) {
    std::map<u32, Slot> found;
    flow_forward(function, u8{1}, [&](u32 index, std::vector<u8>& may_be_unwritten) {
        for (const Slot slot : function.code[index].in) {
            if (slot.bank == Bank::frame && may_be_unwritten[index_of(slot)] != 0) {
                found.emplace(slot.offset, slot);
            }
        }
        for (const Slot slot : function.code[index].out) {
            if (slot.bank == Bank::frame) {
                may_be_unwritten[index_of(slot)] = 0;
            }
        }
    });
    std::vector<Slot> slots;
    slots.reserve(found.size());
    for (const auto& [offset, slot] : found) {
        slots.push_back(slot);
    }
    return slots;
}

Synchronisation synchronisation_of(const Executable& program, const Op& op, const OpPlan& plan) {
    const auto always_holds = [&](Slot slot, u32 value) {
        return slot.bank == Bank::constant && constant_in<u32>(program, slot) == value;
    };
    const Ordering ordering = op.memory.ordering;
    const bool is_fence = ordering >= Ordering::acquire && ordering <= Ordering::acquire_release;
    return {.has_fences = is_fence,
            .has_device_fences = is_fence && !op.memory.is_block_scoped,
            .has_volatile_signals = ordering == Ordering::as_volatile && plan.is_signal,
            .has_partial_barriers =
                (op.role == Role::barrier && !always_holds(op.in[1], 0)) ||
                (op.role == Role::warp_barrier && !always_holds(op.in[0], all_lanes))};
}

} // namespace

void Synchronisation::operator|=(const Synchronisation& other) {
    has_fences |= other.has_fences;
    has_device_fences |= other.has_device_fences;
    has_volatile_signals |= other.has_volatile_signals;
    has_partial_barriers |= other.has_partial_barriers;
}

const FunctionPlan& make_plan(const Executable& program, const Function& function) {
    const std::lock_guard lock(program.plans_mutex);
    if (!function.plan) {
        FunctionPlan plan{.ops = std::vector<OpPlan>(function.code.size())};
        plan.unwritten = find_unwritten_registers(function);
        find_roots(program, function, plan);
        find_signals(function, plan);
        for (std::size_t index = 0; index < plan.ops.size(); ++index) {
            plan.synchronisation |=
                synchronisation_of(program, function.code[index], plan.ops[index]);
        }
        function.plan = std::make_shared<const FunctionPlan>(std::move(plan));
    }
    return *function.plan;
}

} // namespace gx::cpu
