#pragma once

#include "core/device/pool.hpp"
#include "core/device/spare_blocks.hpp"
#include "core/order/release_queue.hpp"

namespace gx::core {

/// Gives out only memory that no queued work uses, so that anyone may use it at once. Freed memory
/// is therefore set aside until the work that may use it has been seen to end.
class Allocator {
public:
    Allocator(Timeline::SharedContext context, std::uint64_t total_bytes,
              std::shared_ptr<QueuedWork> work, std::shared_ptr<ReleaseQueue> releases);
    ~Allocator();

    const Pool& pool() const noexcept { return pool_; }
    driver::Counters& counters() const noexcept { return context_->counters(); }

    /// The block may be larger than asked.
    Block allocate(std::uint64_t bytes);

    /// `owner` knows the block's uses.
    void free(Block block, const Resource& owner) noexcept;

    /// Does now what gx's own thread would do a little later, so that the device's free memory is
    /// up to date. It waits for no work.
    void catch_up();

    /// Calls `try_allocate` until it gives another result than running out, and makes room in
    /// between: in the end by waiting for the work that still uses freed memory.
    CUresult with_room(FunctionRef<CUresult()> try_allocate);

private:
    bool keeps_spares() const noexcept;

    /// Takes back the blocks whose work has ended, and says how the rest stand.
    Progress sweep() noexcept;

    void hold_back_a_runaway_loop() noexcept;
    void avoid_spilling(std::uint64_t bytes);
    void recycle(Block block) noexcept;
    void recycle_awaited(Block block) noexcept;
    void give_back(Block block) noexcept;
    bool tidy();
    [[noreturn]] void refuse(std::uint64_t bytes) const;

    Timeline::SharedContext context_;
    std::uint64_t total_bytes_;
    bool may_spill_;
    std::shared_ptr<QueuedWork> work_;
    std::shared_ptr<ReleaseQueue> releases_;
    Pool pool_;
    SpareBlocks spares_;
    Deferred<Block> awaited_; ///< Freed, but perhaps still in use.
    std::atomic<std::uint64_t> awaited_bytes_ = 0;
    std::atomic<std::uint64_t> awaited_blocks_ = 0;
    std::atomic<bool> needs_trimming_ = false;
    int polls_since_trim_ = 0;
    platform::Poller poller_;
};

/// How an allocation is divided into rows, if gx padded them. Otherwise both are 0.
struct PaddedRows {
    std::uint64_t row_bytes = 0;
    std::uint64_t pitch = 0;

    bool operator==(const PaddedRows&) const = default;
};

/// One allocation of device memory.
class Memory final : public Resource {
public:
    Memory(std::shared_ptr<Allocator> allocator, std::uint64_t bytes, PaddedRows rows = {})
        : allocator_(std::move(allocator)), block_(allocator_->allocate(bytes)), size_(bytes),
          rows_(rows) {
        allocator_->counters().add(driver::Counter::memory_bytes, size_);
    }

    ~Memory() override {
        allocator_->counters().subtract(driver::Counter::memory_bytes, size_);
        allocator_->free(block_, *this);
    }

    CUdeviceptr address() const noexcept { return block_.address; }
    std::uint64_t size() const noexcept { return size_; }
    PaddedRows padded_rows() const noexcept { return rows_; }

private:
    std::shared_ptr<Allocator> allocator_;
    Block block_;
    std::uint64_t size_;
    PaddedRows rows_;
};

} // namespace gx::core
