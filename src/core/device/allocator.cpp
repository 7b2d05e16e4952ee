#include "core/device/allocator.hpp"

#include "core/device/release_thread.hpp"

namespace gx::core {

Allocator::Allocator(std::shared_ptr<Device> device)
    : device_(std::move(device)), queue_(std::make_shared<TrackedStream>(device_->driver())) {
    device_->queues().add(queue_);
}

Allocator::~Allocator() {
    give_back_spares(*queue_);
    device_->queues().adopt_work_of(*queue_);
}

CUdeviceptr Allocator::allocate(std::uint64_t bytes) {
    if (bytes == 0) {
        return 0;
    }
    CUdeviceptr address = queue_->spare_blocks().take(bytes);
    if (address != 0) {
        // Another library's work on this queue, which gx has not counted, may still be using it.
        queue_->note_work();
        return address;
    }
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    if (bytes <= device_->info().total_bytes) {
        result = try_allocate(address, bytes);
        if (result == CUDA_ERROR_OUT_OF_MEMORY) {
            release_unused();
            result = try_allocate(address, bytes);
        }
    }
    const driver::PrimaryContext& driver = device_->driver();
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        // An attempt that failed may have grown the pool.
        release_unused();
        const driver::Current current(driver);
        std::size_t free = 0;
        std::size_t total = 0;
        driver.api().MemGetInfo(&free, &total);
        throw Failure(Status::out_of_memory,
                      concat("Could not allocate ", ByteSize{bytes}, " on ", driver.id(),
                             ": it is out of memory, with ", ByteSize{free}, " of ",
                             ByteSize{total}, " free. Free some, or work in smaller parts."),
                      result);
    }
    driver.check(result, "allocate ", ByteSize{bytes});
    return address;
}

CUresult Allocator::try_allocate(CUdeviceptr& address, std::uint64_t bytes) {
    const driver::Api& api = device_->api();
    const Submission submission(*queue_);
    if (device_->pool() == nullptr) {
        return api.MemAlloc(&address, bytes);
    }
    // With no gap, a pointer to freed memory could pass for one past the end of its neighbour.
    const std::uint64_t gap = !api.checks_accesses && bytes % 256 == 0 ? 1 : 0;
    return api.MemAllocFromPoolAsync(&address, bytes + gap, device_->pool(), submission.stream());
}

void Allocator::release_unused() {
    release_thread().drain();
    if (device_->pool() != nullptr) {
        device_->queues().for_each([this](TrackedStream& queue) {
            give_back_spares(queue);
            queue.synchronize();
        });
        device_->free_stream().synchronize();
        const driver::Current current(device_->driver());
        device_->driver().check(device_->api().MemPoolTrimTo(device_->pool(), 0),
                                "give memory back");
    }
}

void Allocator::free(CUdeviceptr address, std::uint64_t bytes) noexcept {
    if (address == 0) {
        return;
    }
    TrackedStream* order = nullptr;
    if (device_->pool() == nullptr || !attempt([&] { order = &queue_after_all_users(); })) {
        return give_back_now(address);
    }
    if (order == queue_.get() && !device_->api().checks_accesses) {
        address = queue_->spare_blocks().keep(address, bytes);
    }
    if (address != 0) {
        give_back(address, *order);
    }
}

TrackedStream& Allocator::queue_after_all_users() {
    // Making the default stream wait for the others would hold up plain calls, so a spare one does.
    TrackedStream& free_stream = device_->free_stream();
    bool is_shared = false;
    device_->for_each_user([&](TrackedStream& user) {
        if (&user != queue_.get() && user.is_busy()) {
            free_stream.wait_for(user);
            is_shared = true;
        }
    });
    if (!is_shared) {
        return *queue_;
    }
    free_stream.wait_for(*queue_);
    return free_stream;
}

void Allocator::give_back(CUdeviceptr address, const TrackedStream& order) noexcept {
    CUresult result = CUDA_ERROR_UNKNOWN;
    attempt([&] {
        const driver::Current current(device_->driver());
        result = device_->api().MemFreeAsync(address, order.native());
    });
    if (result != CUDA_SUCCESS) {
        give_back_now(address);
    }
}

void Allocator::give_back_now(CUdeviceptr address) noexcept {
    device_->for_each_user([](TrackedStream& queue) { attempt([&] { queue.finish(); }); });
    attempt([&] {
        const driver::Current current(device_->driver());
        device_->api().MemFree(address);
    });
}

void Allocator::give_back_spares(TrackedStream& queue) noexcept {
    while (const CUdeviceptr address = queue.spare_blocks().take_any()) {
        give_back(address, queue);
    }
}

} // namespace gx::core
