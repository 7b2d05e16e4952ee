#include "core/device/host_memory.hpp"

#include "base/arithmetic.hpp"

namespace gx::core {

std::shared_ptr<HostMemory> HostMemory::allocate(std::shared_ptr<Context> context,
                                                 std::uint64_t bytes, std::uint32_t kind) {
    if (kind > GX_HOST_MANAGED) {
        fail(Status::argument, "The kind of host memory, ", kind, ", is not a GX_HOST_ value.");
    }
    auto memory = std::make_shared<HostMemory>(std::move(context));
    if (bytes == 0) {
        return memory;
    }
    const driver::PrimaryContext& driver = memory->context_->driver();
    const driver::Current current(driver);
    if (kind == GX_HOST_MANAGED) {
        driver.check(driver.api().MemAllocManaged(&memory->address_, bytes, CU_MEM_ATTACH_GLOBAL),
                     "allocate ", ByteSize{bytes}, " of managed memory");
        memory->managed_ = {driver, memory->address_};
        memory->host_ = reinterpret_cast<void*>(memory->address_);
    } else {
        memory->pinned_ = driver::make_pinned(driver, bytes);
        memory->host_ = memory->pinned_.get();
    }
    memory->publish(bytes, memory);
    return memory;
}

std::shared_ptr<HostMemory> HostMemory::enrol(std::shared_ptr<Context> context, void* host,
                                              std::uint64_t bytes) {
    auto memory = std::make_shared<HostMemory>(std::move(context));
    memory->host_ = host;
    if (bytes == 0) {
        return memory;
    }
    if (host == nullptr || bytes >= beyond_any_memory) {
        fail(Status::argument, "Could not register ", ByteSize{bytes}, " at ",
             Hex{reinterpret_cast<std::uintptr_t>(host)}, ": that is not a range of memory.");
    }
    const driver::PrimaryContext& driver = memory->context_->driver();
    const driver::Current current(driver);
    driver.check(driver.api().MemHostRegister(
                     host, bytes, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP),
                 "register ", ByteSize{bytes}, " of host memory");
    memory->registration_ = {driver, host};
    // The user may free this memory once it is released, so a graph must not prolong it.
    memory->lease_ = std::make_shared<Lease>();
    memory->publish(bytes, memory->lease_);
    return memory;
}

void HostMemory::publish(std::uint64_t bytes, std::shared_ptr<const Resource> keeper) {
    if (address_ == 0) {
        context_->driver().check(context_->api().MemHostGetDevicePointer(&address_, host_, 0),
                                 "map host memory");
    }
    if (const auto on_host = reinterpret_cast<CUdeviceptr>(host_); on_host != address_) {
        context_->device().host_addresses().insert({on_host, bytes, AddressMap::Kind::host, keeper},
                                                   this);
    }
    context_->device().addresses().insert(
        {address_, bytes, AddressMap::Kind::host, std::move(keeper)}, this);
}

HostMemory::~HostMemory() {
    if (lease_) {
        lease_->revoke();
    }
    Device& own = context_->device();
    own.addresses().erase(address_, this);
    own.host_addresses().erase(reinterpret_cast<CUdeviceptr>(host_), this);
    if (address_ == 0) {
        return;
    }
    // Every device of the family reaches it, and only this one sees its uses.
    Fence everything;
    Device::for_each([&](Device& device) {
        if (&device.api() == &own.api() &&
            !attempt([&] { device.work()->add_all_to(everything); })) {
            device.work()->finish();
        }
    });
    if (registration_) {
        // The user may free it next, so it must be unregistered now, and that waits for all
        // kernels.
        everything.wait();
        return;
    }
    if (!attempt([&] { own.work()->work_that_may_use(*this).wait(); })) {
        everything.wait();
    }
    own.releases().release(std::pair(std::move(pinned_), std::move(managed_)),
                           std::move(everything));
}

} // namespace gx::core
