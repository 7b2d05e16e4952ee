#pragma once

#include "cpu/checks/unset_memory.hpp"

namespace gx::cpu {

/// Follows unset values through one block's registers and memory, and reports one that decides a
/// branch, an address or a result. What a shuffle takes from an absent lane is such a value too,
/// and belongs to the check of barriers and masks.
class UnsetCheck {
public:
    UnsetCheck(GridChecker& grid, Block& block);

    void start_block();

    /// The warp's frame is new.
    void enter(const Warp& warp);

    UnsetRegisters& registers(const Warp& warp) { return frames_[warp.frame().index]; }

    /// Reports the op's inputs from `first` up to `end`, if they are unset. `use` completes "used
    /// an unset value ...". Returns whether they are set.
    bool require_set(Warp& warp, const Op& op, u32 first, u32 end, const char* use) {
        return registers(warp).are_all_set() || check_inputs(warp, op, first, end, use);
    }

    void after_load(const Warp& warp, const Op& op, Touches touches);
    void after_fetch(const Warp& warp, const Op& op, Touches touches);
    void before_store(const Warp& warp, const Op& op, Touches touches);
    void before_atomic(const Warp& warp, const Op& op, Touches touches);
    void before_builtin(const Warp& warp, const Touch& touch, Access access);

    // These run the op.
    void call(Warp& warp, const Op& op);
    void return_to_caller(Warp& warp, const Op& op);
    void grow_stack(Warp& warp, const Op& op);

    /// Before a shuffle's or a vote's op.run, and in place of its op.finish.
    void offer(const Warp& warp, const Op& op);
    void finish(Warp& warp, const Op& op);

private:
    /// The unset values that a warp's lanes have brought to a collective.
    struct Offers {
        Mask unset = 0;
        std::array<Unset, warp_size> values;
    };

    bool check_inputs(Warp& warp, const Op& op, u32 first, u32 end, const char* use);
    bool is_result(const Touch& touch, const std::byte* place, const Unset& value) const;
    bool may_copy_a_struct(const Warp& warp, const Op& op, u32 lane);
    void finish_shuffle(Warp& warp, const Op& op);
    void finish_vote(Warp& warp, const Op& op);

    /// What op.finish gives if the lanes offer these values. It leaves all as it was.
    static std::array<u32, warp_size> try_finish(Warp& warp, const Op& op,
                                                 const std::array<u32, warp_size>& offered);

    /// Throws, unless a race may yet be found to explain it.
    void report(const Warp& warp, u32 lane, const std::string& use, const Unset& value);
    std::string describe(const Unset& value) const;

    GridChecker& grid_;
    Block& block_;
    const bool follows_memory_;
    UnsetMemory memory_;
    std::vector<UnsetRegisters> frames_;
    std::vector<Offers> offers_;
};

} // namespace gx::cpu
