#pragma once

#include "core/device/context.hpp"

namespace gx::core {

/// Host memory that the device reaches: pinned, managed, or the user's own, registered.
class HostMemory final : public Resource {
public:
    /// `kind` is a GX_HOST_ value.
    static std::shared_ptr<HostMemory> allocate(std::shared_ptr<Context> context,
                                                std::uint64_t bytes, std::uint32_t kind);
    static std::shared_ptr<HostMemory> enrol(std::shared_ptr<Context> context, void* memory,
                                             std::uint64_t bytes);

    explicit HostMemory(std::shared_ptr<Context> context) : context_(std::move(context)) {}
    ~HostMemory() override;

    void* host() const noexcept { return host_; }
    CUdeviceptr address() const noexcept { return address_; }

private:
    void publish(std::uint64_t bytes, std::shared_ptr<const Resource> keeper);

    std::shared_ptr<Context> context_;
    void* host_ = nullptr;
    CUdeviceptr address_ = 0;
    driver::OwnedPinned pinned_;
    driver::Owned<CUdeviceptr, &driver::Api::MemFree> managed_;
    driver::Owned<void*, &driver::Api::MemHostUnregister> registration_;
    std::shared_ptr<Lease> lease_;
};

} // namespace gx::core
