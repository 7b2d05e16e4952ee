#include "cpu/checks/dataflow.hpp"
#include "cpu/checks/plan.hpp"

// A thread can be ordered after another only by a value that it acts on. So an atomic whose result
// is dropped, or is merely stored, orders nothing, however the threads happened to run, and a
// volatile load is taken for a flag only if it is tested. Otherwise it is data, and can race.

namespace gx::cpu {
namespace {
namespace signals {

/// The loads that a value comes from, by their numbers modulo 64.
struct Sources {
    u64 direct = 0;  ///< Atomic or volatile ones, unchanged but for masks and comparisons.
    u64 summed = 0;  ///< The same, after one sum or difference. A total has been through more.
    u64 derived = 0; ///< The same, by any arithmetic.
    u64 shared = 0;  ///< Plain loads of shared memory, by any arithmetic.

    Sources operator|(const Sources& other) const {
        return {direct | other.direct, summed | other.summed, derived | other.derived,
                shared | other.shared};
    }

    bool operator==(const Sources&) const = default;
};

/// The loads that have been seen to do each thing.
struct Fates {
    u64 used = 0;
    u64 steering = 0;
    u64 tested = 0;
    u64 told_to_block = 0;
    u64 exchanged = 0;

    void note(const Op& op, const Sources& inputs, const Sources& first_input) {
        used |= inputs.direct;
        if (op.role == Role::store && op.memory.is_global) {
            steering |= first_input.derived;
        } else if (!is_pure(op) && op.role != Role::shuffle && op.role != Role::vote) {
            steering |= inputs.derived;
        }
        // What goes on the stack may be an argument or a result, and is lost from sight.
        const bool leaves = op.role == Role::store && op.window == window::local;
        if (op.role == Role::branch || op.role == Role::barrier || leaves) {
            tested |= inputs.direct | inputs.summed;
        } else if (op.role == Role::store && op.window == window::shared) {
            told_to_block |= inputs.direct | inputs.summed;
        } else if (op.role == Role::shuffle || op.role == Role::vote) {
            exchanged |= inputs.shared;
        }
    }
};

bool is_strong_read(const Op& op) {
    return op.role == Role::atomic ||
           (op.role == Role::load && op.memory.ordering != Ordering::weak);
}

Sources result_of(const Op& op, const Sources& inputs) {
    Sources result = inputs;
    switch (op.role) {
    case Role::sum:
    case Role::difference: result.summed = std::exchange(result.direct, 0); break;
    case Role::arithmetic:
        result.summed = op.in[1].bank == Bank::frame ? 0 : inputs.direct;
        result.direct = 0;
        break;
    case Role::shuffle:
    case Role::vote: result.shared = 0; break;
    default: result = is_pure(op) ? inputs : Sources{};
    }
    return result;
}

} // namespace signals
} // namespace

void find_signals(const Function& function, FunctionPlan& plan) {
    using namespace signals;
    std::vector<Sources> own(function.code.size());
    u32 strong_reads = 0;
    u32 shared_reads = 0;
    bool has_collectives = false;
    for (std::size_t index = 0; index < own.size(); ++index) {
        const Op& op = function.code[index];
        has_collectives |= op.role == Role::shuffle || op.role == Role::vote;
        if (is_strong_read(op)) {
            own[index].direct = own[index].derived = u64{1} << strong_reads++ % 64;
        } else if (op.role == Role::load && op.window == window::shared) {
            own[index].shared = u64{1} << shared_reads++ % 64;
        }
    }
    if (strong_reads == 0 && !has_collectives) {
        return;
    }

    Fates fates;
    flow_forward(function, Sources{}, [&](u32 index, std::vector<Sources>& facts) {
        const Op& op = function.code[index];
        Sources inputs;
        for (const Slot slot : op.in) {
            inputs = slot.bank == Bank::frame ? inputs | facts[index_of(slot)] : inputs;
        }
        fates.note(op, inputs,
                   op.in[0].bank == Bank::frame ? facts[index_of(op.in[0])] : Sources{});
        for (const Slot slot : op.out) {
            if (slot.bank == Bank::frame) {
                facts[index_of(slot)] = own[index] | result_of(op, inputs);
            }
        }
    });

    for (std::size_t index = 0; index < own.size(); ++index) {
        const Op& op = function.code[index];
        // One thread often looks at a flag for its block. An array that is copied in is no flag.
        const bool may_be_flag = op.memory.ordering != Ordering::as_volatile ||
                                 (op.window == 0 && op.in[0].bank != Bank::frame);
        const u64 deciding = fates.tested | (may_be_flag ? fates.told_to_block : 0);
        plan.ops[index].is_used = (own[index].direct & fates.used) != 0;
        plan.ops[index].steers = (own[index].direct & fates.steering) != 0;
        plan.ops[index].is_signal = (own[index].direct & deciding) != 0;
        plan.ops[index].feeds_collective = (own[index].shared & fates.exchanged) != 0;
    }
}

} // namespace gx::cpu
