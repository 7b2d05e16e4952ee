#include "cpu/codegen/emitter.hpp"

// PTX has a register for nearly every value, and each takes 128 or 256 bytes here. Most are
// written and used up between one branch target and the next. Those share places, which keeps a
// block's registers in the processor's cache.

namespace gx::cpu {
namespace {

struct Lifetime {
    bool is_seen = false;
    bool is_short = false;
    bool is_placed = false;
    u32 stretch = 0; ///< Which run of code between branch targets first mentions it.
    u32 last_op = 0;
    u32 offset = 0;
};

std::vector<Lifetime> find_lifetimes(const Draft& draft) {
    std::vector<bool> is_target(draft.ops.size());
    for (const Op& op : draft.ops) {
        if (op.flow == Flow::jump || op.flow == Flow::branch) {
            is_target[draft.labels[op.target]] = true;
        }
    }
    std::vector<Lifetime> lifetimes(draft.registers);
    u32 stretch = 0;
    for (u32 index = 0; index < draft.ops.size(); ++index) {
        stretch += is_target[index] ? 1 : 0;
        const auto mention = [&](Slot slot, bool writes) {
            if (slot.bank != Bank::frame) {
                return;
            }
            Lifetime& lifetime = lifetimes[slot.offset];
            if (!lifetime.is_seen) {
                lifetime = {.is_seen = true, .is_short = writes, .stretch = stretch};
            }
            lifetime.is_short = lifetime.is_short && lifetime.stretch == stretch;
            lifetime.last_op = index;
        };
        for (const Slot slot : draft.ops[index].in) {
            mention(slot, false);
        }
        for (const Slot slot : draft.ops[index].out) {
            mention(slot, true);
        }
    }
    return lifetimes;
}

class FrameLayout {
public:
    explicit FrameLayout(const Draft& draft) : lifetimes_(find_lifetimes(draft)) {}

    void assign(Op& op, u32 index) {
        const Op numbered = op;
        for (Slot& slot : op.in) {
            place(slot);
        }
        for (Slot& slot : op.out) {
            place(slot);
        }
        for (const Slot slot : numbered.in) {
            release(slot, index);
        }
        for (const Slot slot : numbered.out) {
            release(slot, index);
        }
    }

    u64 bytes() const { return bytes_; }

private:
    void place(Slot& slot) {
        if (slot.bank != Bank::frame) {
            return;
        }
        Lifetime& lifetime = lifetimes_[slot.offset];
        if (!lifetime.is_placed) {
            std::vector<u32>& vacant = vacant_[slot.wide ? 1 : 0];
            if (lifetime.is_short && !vacant.empty()) {
                lifetime.offset = vacant.back();
                vacant.pop_back();
            } else {
                lifetime.offset = static_cast<u32>(bytes_);
                bytes_ += slot.bytes();
            }
            lifetime.is_placed = true;
        }
        slot.offset = lifetime.offset;
    }

    void release(Slot slot, u32 index) {
        if (slot.bank != Bank::frame) {
            return;
        }
        Lifetime& lifetime = lifetimes_[slot.offset];
        if (lifetime.is_short && lifetime.last_op == index) {
            vacant_[slot.wide ? 1 : 0].push_back(lifetime.offset);
            lifetime.is_short = false;
        }
    }

    std::vector<Lifetime> lifetimes_;
    std::array<std::vector<u32>, 2> vacant_;
    u64 bytes_ = 0;
};

} // namespace

u64 assign_registers(Draft& draft) {
    FrameLayout layout(draft);
    for (u32 index = 0; index < draft.ops.size(); ++index) {
        layout.assign(draft.ops[index], index);
    }
    return layout.bytes();
}

} // namespace gx::cpu
