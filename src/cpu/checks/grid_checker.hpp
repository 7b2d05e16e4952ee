#pragma once

#include "cpu/checks/plan.hpp"
#include "cpu/checks/thread_order.hpp"
#include "cpu/checks/watched_memory.hpp"
#include "cpu/machine/grid.hpp"

namespace gx::cpu {

/// What the checks of one grid's blocks share.
class GridChecker final : public GridWatcher {
public:
    explicit GridChecker(Grid& grid);

    std::unique_ptr<BlockWatcher> watch(Block& block) override;
    void conclude(std::exception_ptr failure) override;

    const Launch& launch() const { return launch_; }
    const Checking& checking() const { return checking_; }
    const Synchronisation& synchronisation() const { return synchronisation_; }

    /// For one block checker. It lasts as long as the grid.
    Arena& make_arena();

    /// Null if no allocation holds `place`.
    WatchedMemory* memory_at(const std::byte* place);

    /// The value of one of the kernel's parameter roots.
    u64 value_of_root(u32 root) const;

    /// What has been released through global memory. Hold the mutex from before an access to a flag
    /// until what it carries has been passed on.
    Mailboxes& mailboxes() { return mailboxes_; }
    std::mutex& mailboxes_mutex() { return mailboxes_mutex_; }

    /// The argument, or the part of a Run or a mirror, that `address` belongs to, or null.
    const ArgumentArray* array_at(const Allocation& allocation, u64 address) const;

    /// "byte 8 of argument 2 'out'"
    std::string describe_byte(const std::byte* place) const;

    /// "kernels.cu:12"
    std::string describe(const Op& op) const;

    // A read that races with the first write finds the memory unset, if it happens to come first.
    // So the use of an unset value is only a suspicion, while the grid runs on to show such a race.
    // So is a warp-synchronous race, which any other race outranks. `memory` is the allocation,
    // null for shared memory, or nothing for any.

    void suspect(const Error& error, std::optional<const Allocation*> memory);
    void explain_by_race(const Allocation* memory);
    bool has_suspicion() const { return suspected_at_.load(std::memory_order_relaxed) != 0; }

    /// Throws if the grid has run on for long enough.
    void limit_suspense() const;

private:
    void find_written_allocations();
    std::string name_of(const Allocation& allocation, u64 address) const;
    void check_streams(const Step& step) const;

    const Launch& launch_;
    const Checking checking_;
    Synchronisation synchronisation_;

    /// Nothing if the kernel's code does not tell. Variables count as written in any case.
    std::optional<std::vector<std::shared_ptr<Allocation>>> written_;

    std::mutex mailboxes_mutex_;
    Mailboxes mailboxes_;

    std::mutex mutex_;
    std::list<Arena> arenas_;
    std::map<u64, WatchedMemory, std::greater<>> memories_;
    std::optional<Error> suspicion_;
    std::optional<const Allocation*> suspect_memory_;
    bool is_explained_ = false;
    std::atomic<u64> suspected_at_ = 0;
};

std::unique_ptr<GridWatcher> check_grid(Grid& grid);

} // namespace gx::cpu
