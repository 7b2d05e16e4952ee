#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "core/device/address_map.hpp"
#include "core/device/allocator.hpp"
#include "core/device/device_list.hpp"
#include "core/order/tracked_stream.hpp"
#include "core/order/waiting_copies.hpp"
#include "transfer/staging/blocking_stager.hpp"
#include "transfer/staging/stream_stager.hpp"

#include <map>
#include <typeindex>

namespace gx::core {

/// What all the contexts on one device share.
class Device {
public:
    static std::shared_ptr<Device> open(DeviceChoice choice);

    /// Visits the open devices. Allocates nothing, and holds no lock while it visits.
    static void for_each(FunctionRef<void(Device&)> visit);

    explicit Device(DeviceChoice choice);
    ~Device() { work_->finish(); }

    const driver::PrimaryContext& driver() const noexcept { return *driver_; }
    const Timeline::SharedContext& shared_driver() const noexcept { return driver_; }
    const driver::Api& api() const noexcept { return driver_->api(); }
    const gx_device_info& info() const noexcept { return info_; }
    int driver_version() const noexcept { return driver_version_; }

    compiler::Target target() const noexcept;

    /// Null where the device has no stream-ordered allocator.
    CUmemoryPool pool() const noexcept { return allocator_->pool().native(); }

    AddressMap& addresses() noexcept { return addresses_; }
    /// Registered memory by its address on the host, where the device has another, as under WDDM.
    AddressMap& host_addresses() noexcept { return host_addresses_; }
    const std::shared_ptr<QueuedWork>& work() const noexcept { return work_; }
    const std::shared_ptr<Allocator>& allocator() const noexcept { return allocator_; }
    ReleaseQueue& releases() noexcept { return *releases_; }
    WaitingCopies& waiting_copies() noexcept { return waiting_copies_; }
    const transfer::Bus& bus() const noexcept { return bus_; }
    transfer::PinnedPool& pinned_pool() noexcept { return pinned_pool_; }
    transfer::BlockingStager& blocking_stager() noexcept { return blocking_stager_; }
    transfer::StreamStager& stream_stager() noexcept { return stream_stager_; }

    bool has_faulted() const noexcept;
    void throw_if_faulted() const;

    /// The CPU device's checks of kernels. A GPU has none, and stays so.
    driver::Checking checking() const;
    void change_checking(FunctionRef<void(driver::Checking&)> change);

    /// Whether a check is on, and so wants to know what each launch's pointers lead to.
    bool wants_arrays() const noexcept { return wants_arrays_.load(std::memory_order_relaxed); }

    /// The kernel of ptx/convert.ptx, loaded on first need.
    CUfunction converter();

    /// What a layer above keeps for this device: a `T(device)`, made on first need. It ends with
    /// the device, once the work has finished, and so must hold no context.
    template <class T>
    T& attachment() {
        const std::scoped_lock lock(attachments_mutex_);
        std::shared_ptr<void>& kept = attachments_[typeid(T)];
        if (!kept) {
            kept = std::make_shared<T>(*this);
        }
        return *static_cast<T*>(kept.get());
    }

    bool can_access(const Device& peer) const;
    void enable_access_to(Device& peer);

    /// Whether kernels on `other` may use this device's memory.
    bool is_reached_by(const Device& other) const noexcept;

private:
    Timeline::SharedContext driver_;
    const gx_device_info& info_;
    int driver_version_ = 0;
    std::shared_ptr<QueuedWork> work_;
    std::shared_ptr<ReleaseQueue> releases_;
    std::shared_ptr<Allocator> allocator_;
    AddressMap addresses_;
    AddressMap host_addresses_;
    WaitingCopies waiting_copies_;
    transfer::Bus bus_;
    transfer::PinnedPool pinned_pool_;
    transfer::BlockingStager blocking_stager_;
    transfer::StreamStager stream_stager_;
    std::mutex checking_mutex_;
    std::atomic<bool> wants_arrays_ = false;
    std::mutex converter_mutex_;
    driver::OwnedModule converter_module_;
    CUfunction converter_ = nullptr;
    std::atomic<std::uint64_t> accessors_ = 0; ///< A bit for each peer that may use this memory.
    std::mutex attachments_mutex_;
    std::map<std::type_index, std::shared_ptr<void>> attachments_;
};

} // namespace gx::core
