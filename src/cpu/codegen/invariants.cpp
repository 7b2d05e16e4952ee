#include "cpu/codegen/emitter.hpp"

#include <algorithm>

// Compilers copy special registers, parameters and addresses into registers before they use them.
// Where nothing else writes such a register, its readers can go to the source.

namespace gx::cpu {

void forward_invariants(Draft& draft) {
    std::vector<u32> writes(draft.registers);
    for (const Op& op : draft.ops) {
        for (const Slot slot : op.out) {
            if (slot.bank == Bank::frame) {
                ++writes[slot.offset];
            }
        }
    }
    std::vector<Slot> sources(draft.registers);
    const auto forward = [&](Slot& slot) {
        if (slot.bank == Bank::frame && sources[slot.offset].bank != Bank::none) {
            slot = sources[slot.offset];
        }
    };
    std::vector<Op> kept;
    std::vector<u32> new_indices;
    for (Op op : draft.ops) {
        new_indices.push_back(static_cast<u32>(kept.size()));
        forward(op.in[0]);
        if (op.role == Role::copy && op.in[0].bank != Bank::frame &&
            writes[op.out[0].offset] == 1) {
            sources[op.out[0].offset] = op.in[0];
        } else {
            kept.push_back(op);
        }
    }
    for (Op& op : kept) {
        std::ranges::for_each(op.in, forward);
    }
    for (u32& label : draft.labels) {
        label = new_indices[label];
    }
    draft.ops = std::move(kept);
}

} // namespace gx::cpu
