#pragma once

#include "cpu/checks/dataflow.hpp"
#include "cpu/machine/warp.hpp"

#include <span>

namespace gx::cpu {

/// The bits of one thread's value that have never been set, and where they came from.
struct Unset {
    enum class Cause : u8 { variable, local_memory, shared_memory, global_memory, absent_lane };

    u64 bits = 0;
    const Op* op = nullptr; ///< What read them.
    const std::byte* place = nullptr;
    Cause cause = Cause::variable;
    u8 lane = 0;              ///< The absent one.
    bool is_computed = false; ///< If not, they have only been moved about, as padding is.
};

/// What is unset in the registers of one frame.
class UnsetRegisters {
public:
    /// `unwritten` start unset in `lanes`, and the others set.
    void enter(const Function& function, std::span<const Slot> unwritten, Mask lanes);

    bool are_all_set() const { return unset_slots_ == 0; }

    Mask unset_lanes(Slot slot) const {
        return slot.bank == Bank::frame ? slots_[index_of(slot)].unset : 0;
    }

    /// `reader` is blamed for a register that was never written.
    Unset get(Slot slot, u32 lane, const Op& reader) const;
    void put(Slot slot, u32 lane, const Unset& value);
    void mark_set(Slot slot, Mask lanes);
    void mark_results_set(const Op& op, Mask lanes);

    /// Runs an op whose result depends on its inputs alone.
    void run_pure(Warp& warp, const Op& op);

private:
    struct State {
        Mask unset = 0;
        Mask unwritten = 0;
        std::unique_ptr<std::array<Unset, warp_size>> values;
    };

    void run_on_unset(Warp& warp, const Op& op, Mask lanes);

    /// The bits of the result that the unset bits of the inputs can change.
    std::array<u64, warp_size> find_influence(Warp& warp, const Op& op, Mask lanes) const;

    std::vector<State> slots_;
    u32 unset_slots_ = 0;
};

/// Puts a register's lanes back as they were.
class SavedSlot {
public:
    SavedSlot() = default;
    SavedSlot(const Warp& warp, Slot slot);

    void restore() const;

private:
    std::byte* place_ = nullptr;
    u32 size_ = 0;
    std::array<std::byte, Slot{.wide = true}.bytes()> bytes_;
};

} // namespace gx::cpu
