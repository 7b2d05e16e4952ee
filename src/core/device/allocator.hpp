#pragma once

#include "core/device/device.hpp"

namespace gx::core {

/// Allocates in the order of one queue, and frees in the order of all that may use the memory.
class Allocator {
public:
    explicit Allocator(std::shared_ptr<Device> device);
    ~Allocator();

    Allocator(const Allocator&) = delete;
    Allocator& operator=(const Allocator&) = delete;

    Device& device() const noexcept { return *device_; }
    const std::shared_ptr<TrackedStream>& queue() const noexcept { return queue_; }

    CUdeviceptr allocate(std::uint64_t bytes);
    void free(CUdeviceptr address, std::uint64_t bytes) noexcept;

    /// Gives all that is no longer in use back to the system.
    void release_unused();

private:
    CUresult try_allocate(CUdeviceptr& address, std::uint64_t bytes);
    TrackedStream& queue_after_all_users();
    void give_back(CUdeviceptr address, const TrackedStream& order) noexcept;
    void give_back_now(CUdeviceptr address) noexcept;
    void give_back_spares(TrackedStream& queue) noexcept;

    std::shared_ptr<Device> device_;
    std::shared_ptr<TrackedStream> queue_;
};

/// One allocation of device memory.
class Memory final : public Resource {
public:
    Memory(std::shared_ptr<Allocator> allocator, std::uint64_t bytes)
        : allocator_(std::move(allocator)), address_(allocator_->allocate(bytes)), size_(bytes) {}

    ~Memory() override { allocator_->free(address_, size_); }

    CUdeviceptr address() const noexcept { return address_; }
    std::uint64_t size() const noexcept { return size_; }

private:
    std::shared_ptr<Allocator> allocator_;
    CUdeviceptr address_;
    std::uint64_t size_;
};

} // namespace gx::core
