#include "cpu/checks/unset_registers.hpp"

#include <cstring>

namespace gx::cpu {
namespace {

void replace_bits(const Warp& warp, Slot slot, u32 lane, u64 bits, u64 pattern) {
    const u64 value = (warp.value(slot, lane) & ~bits) | (pattern & bits);
    if (slot.wide) {
        warp.lanes<u64>(slot)[lane] = value;
    } else {
        warp.lanes<u32>(slot)[lane] = static_cast<u32>(value);
    }
}

} // namespace

// NOLINTNEXTLINE(*-member-init): only as many bytes as the slot has are ever read.
SavedSlot::SavedSlot(const Warp& warp, Slot slot) {
    if (slot.bank == Bank::frame) {
        place_ = warp.lanes<std::byte>(slot);
        size_ = slot.bytes();
        std::memcpy(bytes_.data(), place_, size_);
    }
}

void SavedSlot::restore() const {
    if (place_ != nullptr) {
        std::memcpy(place_, bytes_.data(), size_);
    }
}

void UnsetRegisters::enter(const Function& function, std::span<const Slot> unwritten, Mask lanes) {
    for (std::size_t index = 0; unset_slots_ != 0; ++index) {
        unset_slots_ -= std::exchange(slots_[index].unset, 0) != 0 ? 1 : 0;
    }
    slots_.resize(
        std::max<std::size_t>(slots_.size(), function.register_bytes / narrow_slot_bytes));
    for (const Slot slot : unwritten) {
        State& state = slots_[index_of(slot)];
        state.unset = state.unwritten = lanes;
        ++unset_slots_;
    }
}

Unset UnsetRegisters::get(Slot slot, u32 lane, const Op& reader) const {
    if ((unset_lanes(slot) & lane_bit(lane)) == 0) {
        return {};
    }
    const State& state = slots_[index_of(slot)];
    if ((state.unwritten & lane_bit(lane)) != 0) {
        return {slot.wide ? ~u64{0} : ~u32{0}, &reader};
    }
    return (*state.values)[lane];
}

void UnsetRegisters::put(Slot slot, u32 lane, const Unset& value) {
    if (value.bits == 0) {
        return mark_set(slot, lane_bit(lane));
    }
    State& state = slots_[index_of(slot)];
    if (!state.values) {
        state.values = std::make_unique<std::array<Unset, warp_size>>();
    }
    unset_slots_ += state.unset == 0 ? 1 : 0;
    state.unset |= lane_bit(lane);
    state.unwritten &= ~lane_bit(lane);
    (*state.values)[lane] = value;
}

void UnsetRegisters::mark_set(Slot slot, Mask lanes) {
    if ((unset_lanes(slot) & lanes) != 0) {
        Mask& unset = slots_[index_of(slot)].unset;
        unset &= ~lanes;
        unset_slots_ -= unset == 0 ? 1 : 0;
    }
}

void UnsetRegisters::mark_results_set(const Op& op, Mask lanes) {
    for (std::size_t index = 0; index < op.out.size() && !are_all_set(); ++index) {
        mark_set(op.out[index], lanes);
    }
}

void UnsetRegisters::run_pure(Warp& warp, const Op& op) {
    const Mask active = warp.active();
    Mask lanes = 0;
    for (std::size_t index = 0; index < op.in.size() && op.in[index].bank != Bank::none; ++index) {
        lanes |= unset_lanes(op.in[index]);
    }
    lanes &= op.out[0].bank == Bank::frame ? active : 0;
    if (lanes != 0) {
        run_on_unset(warp, op, lanes);
    } else {
        op.run(warp, op);
    }
    mark_set(op.out[0], active & ~lanes);
}

/// No op needs a rule of its own: it is tried with other values in the unset bits. So a mask drops
/// them, and a choice passes on only those that it chooses.
std::array<u64, warp_size> UnsetRegisters::find_influence(Warp& warp, const Op& op,
                                                          Mask lanes) const {
    // As integers and as floats, these are zero, and far to either side of it.
    static constexpr u64 patterns[] = {0, ~u64{0}, 0x7F7F7F7F7F7F7F7F, 0x8080808080808080,
                                       0xFEFEFEFEFEFEFEFE};
    const SavedSlot result(warp, op.out[0]);
    std::array<SavedSlot, 5> inputs;
    std::array<std::array<u64, warp_size>, 5> unset{};
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (const Mask own = unset_lanes(op.in[index]) & lanes) {
            inputs[index] = {warp, op.in[index]};
            for (const u32 lane : Lanes(own)) {
                unset[index][lane] = get(op.in[index], lane, op).bits;
            }
        }
    }
    std::array<u64, warp_size> ones{};
    std::array<u64, warp_size> zeros{};
    const auto try_with = [&](const auto& pattern_for) {
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            for (const u32 lane : Lanes(unset_lanes(op.in[index]) & lanes)) {
                replace_bits(warp, op.in[index], lane, unset[index][lane],
                             pattern_for(index, lane));
            }
        }
        op.run(warp, op);
        for (const u32 lane : Lanes(lanes)) {
            ones[lane] |= warp.value(op.out[0], lane);
            zeros[lane] |= ~warp.value(op.out[0], lane);
        }
        result.restore();
        std::ranges::for_each(inputs, &SavedSlot::restore);
    };
    for (std::size_t trial = 0; trial < std::size(patterns); ++trial) {
        try_with([&](std::size_t index, u32) {
            return patterns[(trial + index) % std::size(patterns)];
        });
    }
    if (op.role == Role::comparison && op.in[1].bank != Bank::none) {
        // Those would miss the one value that a test for equality looks for.
        try_with([&](std::size_t index, u32 lane) {
            return warp.value(op.in[index == 0 ? 1 : 0], lane);
        });
    }
    std::ranges::transform(ones, zeros, ones.begin(), std::bit_and<>());
    return ones;
}

void UnsetRegisters::run_on_unset(Warp& warp, const Op& op, Mask lanes) {
    if (op.role == Role::copy) {
        op.run(warp, op);
        for (const u32 lane : Lanes(lanes)) {
            put(op.out[0], lane, get(op.in[0], lane, op));
        }
        return;
    }
    const std::array<u64, warp_size> influence = find_influence(warp, op, lanes);
    op.run(warp, op);
    const u64 width = op.out[0].wide ? ~u64{0} : ~u32{0};
    for (const u32 lane : Lanes(lanes)) {
        Unset result;
        for (const Slot slot : op.in) {
            const Unset input = get(slot, lane, op);
            const bool says_more = result.bits == 0 || (input.is_computed && !result.is_computed);
            result = input.bits != 0 && says_more ? input : result;
        }
        result.bits = influence[lane];
        if (op.role != Role::bits && op.role != Role::choice) {
            result.bits |= (0 - result.bits) & width; // A carry may reach any higher bit.
            result.is_computed = true;
        }
        put(op.out[0], lane, result);
    }
}

} // namespace gx::cpu
