#pragma once

#include "core/address_map.hpp"
#include "core/device_list.hpp"
#include "core/queue.hpp"
#include "transfer/hatch.hpp"
#include "transfer/pipeline.hpp"
#include "transfer/relay.hpp"

namespace gx::core {

/// What all the contexts on one device share.
class Device {
public:
    static std::shared_ptr<Device> open(DeviceChoice choice);

    /// Visits the open devices. Allocates nothing, and holds no lock while it visits.
    static void for_each(FunctionRef<void(Device&)> visit);

    explicit Device(DeviceChoice choice);
    ~Device();

    const driver::PrimaryContext& driver() const noexcept { return driver_; }
    const driver::Api& api() const noexcept { return driver_.api(); }
    const gx_device_info& info() const noexcept { return info_; }
    int driver_version() const noexcept { return driver_version_; }

    /// Null where the device has no stream-ordered allocator.
    CUmemoryPool pool() const noexcept { return pool_.get(); }

    AddressMap& addresses() noexcept { return addresses_; }
    QueueSet& queues() noexcept { return queues_; }
    transfer::Pipeline& pipeline() noexcept { return pipeline_; }
    transfer::Hatch& hatch() noexcept { return hatch_; }
    transfer::Relay& relay() noexcept { return relay_; }

    /// Where memory is freed that more than one queue may be using.
    Queue& reclaimer() noexcept { return reclaimer_; }

    /// The kernel of ptx/convert.ptx, loaded on first need.
    CUfunction converter();

    bool can_access(const Device& peer) const;
    void enable_access_to(Device& peer);

    /// Whether kernels on `other` may use this device's memory.
    bool is_reached_by(const Device& other) const noexcept;

    /// Visits every queue whose work may use this device's memory.
    void for_each_user(FunctionRef<void(Queue&)> visit);

private:
    using OwnedPool = driver::Owned<CUmemoryPool, &driver::Api::MemPoolDestroy>;

    OwnedPool make_pool() const;
    void prime_pool();

    driver::PrimaryContext driver_;
    const gx_device_info& info_;
    int driver_version_ = 0;
    OwnedPool pool_;
    AddressMap addresses_;
    QueueSet queues_;
    Queue reclaimer_;
    transfer::Pipeline pipeline_;
    transfer::Hatch hatch_;
    transfer::Relay relay_;
    std::mutex converter_mutex_;
    driver::OwnedModule converter_module_;
    CUfunction converter_ = nullptr;
    std::atomic<std::uint64_t> accessors_ = 0; ///< A bit for each peer that may use this memory.
};

} // namespace gx::core
