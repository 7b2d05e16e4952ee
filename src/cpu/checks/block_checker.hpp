#pragma once

#include "cpu/checks/barrier_check.hpp"
#include "cpu/checks/overrun_check.hpp"
#include "cpu/checks/race_check.hpp"
#include "cpu/checks/unset_check.hpp"

namespace gx::cpu {

/// Runs a block's ops, and shows each to the checks that are on.
class BlockChecker final : public BlockWatcher {
public:
    BlockChecker(GridChecker& grid, Block& block);

    void start_block(u64 index) override;
    void start_warp(Warp& warp) override;
    void run(Warp& warp, const Op& op) override;
    void finish(Warp& warp, const Op& op) override;
    void arrive(Warp& warp) override;
    void release(u32 barrier) override;
    void access(Warp& warp, u32 lane, std::byte* place, u64 size, Access access) override;

private:
    void run_impure(Warp& warp, const Op& op);
    void run_access(Warp& warp, const Op& op);
    void run_on(Warp& warp, const Op& op, Touches touches);

    /// Passes on what an atomic or volatile access carries from thread to thread.
    void communicate(const Warp& warp, const Op& op, const Touch& touch);

    GridChecker& grid_;
    Block& block_;
    TouchFinder touches_;
    ThreadOrder order_;
    UnsetCheck unset_; ///< With nothing to follow, it does next to nothing.
    std::optional<RaceCheck> races_;
    std::optional<OverrunCheck> overruns_;
    std::optional<BarrierCheck> barriers_;
};

} // namespace gx::cpu
