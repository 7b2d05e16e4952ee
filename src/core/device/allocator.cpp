#include "core/device/allocator.hpp"

#include "base/backoff.hpp"
#include "base/log.hpp"
#include "core/device/release_thread.hpp"

namespace gx::core {

Allocator::Allocator(Timeline::SharedContext context, std::uint64_t total_bytes,
                     std::shared_ptr<QueuedWork> work, std::shared_ptr<ReleaseQueue> releases)
    : context_(std::move(context)), total_bytes_(total_bytes),
      may_spill_(context_->has_windows_driver_model()), work_(std::move(work)),
      releases_(std::move(releases)), pool_(*context_, total_bytes / 4), spares_(total_bytes),
      poller_([this] { return tidy(); }) {}

Allocator::~Allocator() {
    poller_.stop();
    work_->finish();
    for (const Backoff backoff; sweep() == Progress::running;) {
        backoff.pause();
    }
    spares_.clear([this](Block block) { give_back(block); });
}

/// Rounding and reuse would hide bad accesses from a device that checks them.
bool Allocator::keeps_spares() const noexcept {
    return pool_.native() != nullptr && !context_->api().checks_accesses;
}

Block Allocator::allocate(std::uint64_t bytes) {
    if (bytes == 0) {
        return {};
    }
    if (bytes > total_bytes_) {
        refuse(bytes);
    }
    Block block{.bytes = keeps_spares() ? SpareBlocks::block_size_for(bytes) : bytes};
    const auto take_spare = [&] {
        block.address = keeps_spares() ? spares_.take(block.bytes) : 0;
        return block.address != 0;
    };
    if (take_spare()) {
        return block;
    }
    if (awaited_blocks_ != 0) {
        if (bytes > SpareBlocks::largest) {
            hold_back_a_runaway_loop();
        } else {
            awaited_.sweep_newest([this](Block ended) { recycle_awaited(ended); });
        }
        if (take_spare()) {
            return block;
        }
    }

    if (may_spill_) {
        avoid_spilling(block.bytes);
    }

    // With no gap, a pointer to freed memory could pass for one past the end of its neighbour.
    const std::uint64_t gap = keeps_spares() ? 1 : 0;
    const CUresult result = with_room([&] { return pool_.take(block.address, block.bytes + gap); });
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        refuse(bytes);
    }
    context_->check(result, "allocate ", ByteSize{bytes});
    return block;
}

/// A loop that allocates, launches and frees without ever waiting would run ahead of the device,
/// and fill it with blocks that are free but for that work.
void Allocator::hold_back_a_runaway_loop() noexcept {
    constexpr std::uint64_t fewest_blocks = 8;
    const auto is_far_ahead = [this] {
        return awaited_blocks_ >= fewest_blocks && awaited_bytes_ > total_bytes_ / 8;
    };
    for (const Backoff backoff; sweep() == Progress::running && is_far_ahead();) {
        backoff.pause();
    }
}

/// Under WDDM, a full device moves memory to the host and reports nothing.
void Allocator::avoid_spilling(std::uint64_t bytes) {
    constexpr std::uint64_t least_worth_asking = 1 << 20;
    const auto has_room = [&] {
        const driver::Current current(*context_);
        std::size_t free = 0;
        std::size_t total = 0;
        context_->check(context_->api().MemGetInfo(&free, &total), "measure the free memory");
        return free >= bytes ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    };
    if (bytes >= least_worth_asking && with_room(has_room) != CUDA_SUCCESS) {
        warn(concat(context_->id(), " is full. Windows keeps the rest in host memory, which is ",
                    "much slower. Free some, or work in smaller parts."));
    }
}

CUresult Allocator::with_room(FunctionRef<CUresult()> try_allocate) {
    CUresult result = try_allocate();
    if (result != CUDA_ERROR_OUT_OF_MEMORY) [[likely]] {
        return result;
    }
    release_thread().drain();
    for (bool has_more = true; has_more && result == CUDA_ERROR_OUT_OF_MEMORY;) {
        const bool has_blocks = sweep() == Progress::running;
        const bool has_objects = releases_->sweep() == Progress::running;
        has_more = has_blocks || has_objects;
        spares_.clear([this](Block block) { give_back(block); });
        pool_.trim_fully();
        result = try_allocate();
        if (has_more && result == CUDA_ERROR_OUT_OF_MEMORY) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        pool_.trim_fully(); // An attempt that failed may have grown it.
    }
    return result;
}

void Allocator::refuse(std::uint64_t bytes) const {
    const driver::Current current(*context_);
    std::size_t free = 0;
    std::size_t total = 0;
    context_->api().MemGetInfo(&free, &total);
    throw Failure(Status::out_of_memory,
                  concat("Could not allocate ", ByteSize{bytes}, " on ", context_->id(),
                         ": it is out of memory, with ", ByteSize{free}, " of ", ByteSize{total},
                         " free. Free some, or work in smaller parts."),
                  CUDA_ERROR_OUT_OF_MEMORY);
}

void Allocator::free(Block block, const Resource& owner) noexcept {
    if (block.address == 0) {
        return;
    }
    Fence users;
    if (!attempt([&] { users = work_->work_that_may_use(owner); })) {
        work_->finish();
    }
    if (users.poll() == Progress::ended) [[likely]] {
        return recycle(block);
    }
    awaited_bytes_ += block.bytes;
    ++awaited_blocks_;
    if (attempt([&] { awaited_.add(users, block); })) {
        poller_.request();
    } else {
        users.wait();
        recycle_awaited(block);
    }
}

Progress Allocator::sweep() noexcept {
    return awaited_.sweep([this](Block ended) { recycle_awaited(ended); });
}

void Allocator::recycle_awaited(Block block) noexcept {
    awaited_bytes_ -= block.bytes;
    --awaited_blocks_;
    recycle(block);
}

void Allocator::recycle(Block block) noexcept {
    if (keeps_spares()) {
        spares_.keep(block, [this](Block surplus) { give_back(surplus); });
    } else {
        give_back(block);
    }
}

void Allocator::give_back(Block block) noexcept {
    if (pool_.native() == nullptr) {
        using PlainAllocation = driver::Owned<CUdeviceptr, &driver::Api::MemFree>;
        return releases_->release(PlainAllocation(*context_, block.address));
    }
    pool_.give_back(block.address);
    needs_trimming_ = true;
    poller_.request();
}

void Allocator::catch_up() {
    if (awaited_blocks_ != 0) {
        sweep();
    }
    if (needs_trimming_.exchange(false)) {
        pool_.trim_to_bound();
    }
}

bool Allocator::tidy() {
    // Not at once, since a loop would then have its memory taken away between turns.
    constexpr int polls_before_trim = std::chrono::milliseconds(250) / platform::Poller::interval;
    const bool has_blocks = sweep() != Progress::ended;
    if (needs_trimming_ && ++polls_since_trim_ >= polls_before_trim) {
        needs_trimming_ = false;
        polls_since_trim_ = 0;
        pool_.trim_to_bound();
    }
    return has_blocks || needs_trimming_;
}

} // namespace gx::core
