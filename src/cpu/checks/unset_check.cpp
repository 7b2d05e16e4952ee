#include "cpu/checks/unset_check.hpp"

#include "base/arithmetic.hpp"

#include <numeric>

namespace gx::cpu {
namespace {

constexpr u64 bits_of(u32 bytes) {
    return ~u64{0} >> (64 - 8 * bytes);
}

} // namespace

UnsetCheck::UnsetCheck(GridChecker& grid, Block& block)
    : grid_(grid), block_(block), follows_memory_(grid.checking().has(Check::unset)),
      memory_(block), offers_(divide_up(volume_of(block.launch().block), warp_size)) {}

void UnsetCheck::start_block() {
    memory_.start_block();
}

void UnsetCheck::enter(const Warp& warp) {
    const Frame& frame = warp.frame();
    frames_.resize(std::max<std::size_t>(frames_.size(), frame.index + 1));
    const std::span<const Slot> unwritten = frame.function->plan->unwritten;
    registers(warp).enter(*frame.function, follows_memory_ ? unwritten : unwritten.first(0),
                          frame.lanes);
    memory_.mark_stack(warp, frame.lanes, frame.stack_base, frame.function->stack_bytes, false);
}

bool UnsetCheck::check_inputs(Warp& warp, const Op& op, u32 first, u32 end, const char* use) {
    for (u32 index = first; index < end; ++index) {
        if (const Mask lanes = registers(warp).unset_lanes(op.in[index]) & warp.active()) {
            report(warp, *Lanes(lanes), use, registers(warp).get(op.in[index], *Lanes(lanes), op));
            return false;
        }
    }
    return true;
}

void UnsetCheck::after_load(const Warp& warp, const Op& op, Touches touches) {
    UnsetRegisters& unset = registers(warp);
    unset.mark_results_set(op, warp.active());
    const u32 size = op.memory.size;
    for (const Touch& touch : touches) {
        if (!follows_memory_ || memory_.is_surely_set(touch)) {
            continue;
        }
        for (const u32 lane : Lanes(touch.lanes)) {
            for (u32 element = 0; element < op.count; ++element) {
                Unset value =
                    memory_.get(touch, touch.spread.place(lane) + u64{element} * size, size, op);
                if (op.memory.is_signed && size < 4 && value.bits >> (8 * size - 1) != 0) {
                    value.bits |= bits_of(4) & ~bits_of(size);
                }
                unset.put(op.out[element], lane, value);
            }
        }
    }
}

void UnsetCheck::after_fetch(const Warp& warp, const Op& op, Touches touches) {
    UnsetRegisters& unset = registers(warp);
    unset.mark_results_set(op, warp.active());
    for (const Touch& touch : touches) {
        if (!follows_memory_ || memory_.is_surely_set(touch)) {
            continue;
        }
        // The first channel stands for the texel.
        for (const u32 lane : Lanes(touch.lanes)) {
            if (Unset value = memory_.get(touch, touch.spread.place(lane), 1, op);
                value.bits != 0) {
                value.bits = bits_of(4);
                value.is_computed = true;
                unset.put(op.out[0], lane, value);
            }
        }
    }
}

/// Padding is copied but never computed with, and it does not start where a number belongs.
bool UnsetCheck::is_result(const Touch& touch, const std::byte* place, const Unset& value) const {
    if (touch.home != Home::global || value.is_computed) {
        return touch.home == Home::global;
    }
    const ArgumentArray* const array =
        grid_.array_at(*touch.memory->allocation, reinterpret_cast<u64>(place));
    return array != nullptr && array->holds_numbers && (value.bits & 0xFF) != 0;
}

/// A kernel may well cast a pointer to numbers into one to structs.
bool UnsetCheck::may_copy_a_struct(const Warp& warp, const Op& op, u32 lane) {
    constexpr std::ptrdiff_t nearby_ops = 8;
    constexpr u64 nearby_bytes = 16;
    if (op.count > 1) {
        return (registers(warp).unset_lanes(op.in[1]) & lane_bit(lane)) == 0;
    }
    const std::vector<Op>& code = warp.frame().function->code;
    const auto stores_beside = [&](const Op& other) {
        return other.role == Role::store && other.in[0] == op.in[0] &&
               op.immediate - other.immediate - 1 < nearby_bytes;
    };
    return std::any_of(&op - std::min(nearby_ops, &op - code.data()),
                       &op + std::min(nearby_ops, code.data() + code.size() - &op), stores_beside);
}

void UnsetCheck::before_store(const Warp& warp, const Op& op, Touches touches) {
    const UnsetRegisters& unset = registers(warp);
    const u32 size = op.memory.size;
    for (const Touch& touch : touches) {
        if (follows_memory_) {
            memory_.mark_set(touch);
        }
        for (u32 element = 0; element < op.count && !unset.are_all_set(); ++element) {
            for (const u32 lane : Lanes(unset.unset_lanes(op.in[1 + element]) & touch.lanes)) {
                const std::byte* const place = touch.spread.place(lane) + u64{element} * size;
                Unset value = unset.get(op.in[1 + element], lane, op);
                value.bits &= bits_of(size);
                if (value.bits == 0 || grid_.has_suspicion()) {
                    continue;
                }
                if (is_result(touch, place, value) &&
                    (value.is_computed || !may_copy_a_struct(warp, op, lane))) {
                    report(warp, lane, "for a result, in " + grid_.describe_byte(place) + ",",
                           value);
                } else if (follows_memory_) {
                    memory_.put(touch, place, size, value);
                }
            }
        }
    }
}

void UnsetCheck::before_atomic(const Warp& warp, const Op& op, Touches touches) {
    for (const Touch& touch : touches) {
        if (!follows_memory_ || memory_.is_surely_set(touch)) {
            continue;
        }
        const bool needs_old =
            !op.memory.is_exchange || plan_of(*warp.frame().function, op).is_used;
        for (const u32 lane : Lanes(needs_old ? touch.lanes : 0)) {
            const Unset value = memory_.get(touch, touch.spread.place(lane), touch.size, op);
            // An atomic on one byte works on the word around it.
            if ((value.bits & 0xFF) != 0 && value.bits >> (8 * touch.size - 8) != 0) {
                report(warp, lane, "in an atomic", value);
            }
        }
        memory_.mark_set(touch);
    }
    registers(warp).mark_results_set(op, warp.active());
}

void UnsetCheck::before_builtin(const Warp& warp, const Touch& touch, Access access) {
    if (!follows_memory_) {
        return;
    }
    if (access == Access::write) {
        return memory_.mark_set(touch);
    }
    const Unset value = memory_.get(touch, touch.spread.base, 1, warp.current_op());
    if (value.bits != 0) {
        report(warp, *Lanes(touch.lanes), "for printing", value);
    }
}

void UnsetCheck::call(Warp& warp, const Op& op) {
    const Frame& caller = warp.frame();
    const CallSite& site = caller.function->calls[op.immediate];
    op.run(warp, op);
    const Frame& frame = warp.frame();
    if (&frame == &caller) {
        for (const Field result : site.results) { // Of a builtin.
            memory_.mark_stack(warp, warp.active(), caller.stack_base + result.offset, result.size,
                               true);
        }
        return;
    }
    enter(warp);
    for (std::size_t index = 0; index < site.arguments.size(); ++index) {
        const Field parameter = frame.function->parameters[index];
        memory_.copy_stack(warp, frame.lanes, frame.stack_base + parameter.offset,
                           caller.stack_base + site.arguments[index].offset, parameter.size);
    }
}

void UnsetCheck::return_to_caller(Warp& warp, const Op& op) {
    const Frame& frame = warp.frame();
    const CallSite& site = frame.caller->function->calls[frame.call->immediate];
    for (std::size_t index = 0; index < site.results.size(); ++index) {
        const Field from = frame.function->results[index];
        const Field to = site.results[index];
        memory_.copy_stack(warp, warp.active(), frame.caller->stack_base + to.offset,
                           frame.stack_base + from.offset, std::min(from.size, to.size));
    }
    op.run(warp, op);
}

void UnsetCheck::grow_stack(Warp& warp, const Op& op) {
    const u32 start = warp.frame().stack_top;
    op.run(warp, op);
    memory_.mark_stack(warp, warp.active(), start, warp.frame().stack_top - start, false);
    registers(warp).mark_results_set(op, warp.active());
}

void UnsetCheck::offer(const Warp& warp, const Op& op) {
    Offers& offers = offers_[warp.index()];
    const Mask lanes = registers(warp).unset_lanes(op.in[1]) & warp.active();
    offers.unset = (offers.unset & ~warp.active()) | lanes;
    for (const u32 lane : Lanes(lanes)) {
        offers.values[lane] = registers(warp).get(op.in[1], lane, op);
    }
}

void UnsetCheck::finish(Warp& warp, const Op& op) {
    Mask present = warp.live();
    for (u32 lane = 0; lane < warp_size; ++lane) {
        present &= warp.members[lane] | ~lane_filter<Mask>(warp.active(), lane);
    }
    const bool has_unset = (offers_[warp.index()].unset & warp.live()) != 0;
    if (op.role == Role::shuffle && (has_unset || present != all_lanes)) {
        finish_shuffle(warp, op);
    } else if (op.role == Role::vote && has_unset) {
        finish_vote(warp, op);
    } else {
        op.finish(warp, op);
        registers(warp).mark_results_set(op, warp.active());
    }
}

std::array<u32, warp_size> UnsetCheck::try_finish(Warp& warp, const Op& op,
                                                  const std::array<u32, warp_size>& offered) {
    const std::array saved{SavedSlot(warp, op.out[0]), SavedSlot(warp, op.out[1])};
    const std::array<u32, warp_size> real = std::exchange(warp.offered, offered);
    op.finish(warp, op);
    std::array<u32, warp_size> results{};
    std::copy_n(warp.lanes<u32>(op.out[0]), warp_size, results.begin());
    warp.offered = real;
    std::ranges::for_each(saved, &SavedSlot::restore);
    return results;
}

void UnsetCheck::finish_shuffle(Warp& warp, const Op& op) {
    std::array<u32, warp_size> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0U);
    const std::array<u32, warp_size> sources = try_finish(warp, op, numbers);
    const Offers& offers = offers_[warp.index()];
    UnsetRegisters& unset = registers(warp);
    std::array<Unset, warp_size> results;
    for (const u32 lane : Lanes(warp.active())) {
        const u32 source = sources[lane];
        if (const Unset choice = unset.get(op.in[2], lane, op); choice.bits != 0) {
            results[lane] = choice;
            results[lane].bits = bits_of(4);
            results[lane].is_computed = true;
        } else if ((warp.members[lane] & warp.live() & lane_bit(source)) != 0) {
            results[lane] =
                (offers.unset & lane_bit(source)) != 0 ? offers.values[source] : Unset{};
        } else if (grid_.checking().has(Check::barriers)) {
            results[lane] = {
                bits_of(4), &op, nullptr, Unset::Cause::absent_lane, static_cast<u8>(source), true};
        }
    }
    op.finish(warp, op);
    unset.mark_set(op.out[1], warp.active());
    for (const u32 lane : Lanes(warp.active())) {
        unset.put(op.out[0], lane, results[lane]);
    }
}

void UnsetCheck::finish_vote(Warp& warp, const Op& op) {
    const Offers& offers = offers_[warp.index()];
    std::array<u32, warp_size> noes = warp.offered;
    std::array<u32, warp_size> ayes = warp.offered;
    for (const u32 lane : Lanes(offers.unset)) {
        noes[lane] &= ~static_cast<u32>(offers.values[lane].bits);
        ayes[lane] |= static_cast<u32>(offers.values[lane].bits);
    }
    noes = try_finish(warp, op, noes);
    ayes = try_finish(warp, op, ayes);
    op.finish(warp, op);
    registers(warp).mark_results_set(op, warp.active());
    for (const u32 lane : Lanes(warp.active())) {
        if (const Mask voters = offers.unset & warp.members[lane] & warp.live()) {
            Unset result = offers.values[*Lanes(voters)];
            result.bits = noes[lane] ^ ayes[lane];
            result.is_computed = true;
            registers(warp).put(op.out[0], lane, result);
        }
    }
}

std::string UnsetCheck::describe(const Unset& value) const {
    const std::string line = grid_.describe(*value.op);
    switch (value.cause) {
    case Unset::Cause::variable:
        return concat("It comes from a local variable that is uninitialized at ", line, ".");
    case Unset::Cause::local_memory:
        return concat("It was read from uninitialized local memory at ", line, ".");
    case Unset::Cause::absent_lane:
        return concat("It comes from the shuffle at ", line, ", which read lane ", u32{value.lane},
                      ". That lane is not in the mask, has exited or does not exist.");
    default:
        return concat("It was read at ", line, ", from ",
                      value.cause == Unset::Cause::shared_memory
                          ? block_.memory().describe_shared_byte(value.place)
                          : grid_.describe_byte(value.place),
                      ", which is uninitialized.");
    }
}

void UnsetCheck::report(const Warp& warp, u32 lane, const std::string& use, const Unset& value) {
    if (grid_.has_suspicion()) {
        return;
    }
    const Fault fault{CUDA_ERROR_LAUNCH_FAILED, lane, "used an unset value " + use,
                      describe(value)};
    const bool is_global = value.cause == Unset::Cause::global_memory;
    if (is_global || value.cause == Unset::Cause::shared_memory) {
        grid_.suspect(block_.error_of(warp, fault),
                      is_global ? find_allocation(reinterpret_cast<u64>(value.place)).get()
                                : nullptr);
        if (grid_.checking().has(Check::races)) {
            return;
        }
    }
    throw Fault(fault);
}

} // namespace gx::cpu
