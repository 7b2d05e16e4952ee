#include "core/device/device.hpp"

#include "base/immortal.hpp"
#include "core/convert_ptx.hpp"

namespace gx::core {
namespace {

constexpr int most_peers = 64;

std::uint64_t peer_bit(int ordinal) {
    return ordinal < most_peers ? std::uint64_t{1} << ordinal : 0;
}

struct OpenDevices {
    struct Slot {
        DeviceChoice choice;
        std::weak_ptr<Device> device;
    };

    std::mutex opening; // Held for the driver's start-up, which visitors must not wait for.
    SpinLock lock;
    std::vector<Slot> slots;
};

} // namespace

std::shared_ptr<Device> Device::open(DeviceChoice choice) {
    if (choice.ordinal == DeviceChoice::new_ordinal) {
        // It is held meanwhile, so that no other thread is given the same one.
        const driver::Api& api = *choice.api;
        driver::check(api, api.retain_private_device(&choice.ordinal), "open cpu:new");
        const auto release = [&](const int* ordinal) { api.DevicePrimaryCtxRelease(*ordinal); };
        const std::unique_ptr<const int, decltype(release)> held(&choice.ordinal, release);
        return open(choice);
    }
    auto& open = immortal<OpenDevices>();
    const std::scoped_lock opening(open.opening);
    const auto slot = std::ranges::find_if(open.slots, [&](const OpenDevices::Slot& candidate) {
        return candidate.choice.api == choice.api && candidate.choice.ordinal == choice.ordinal;
    });
    if (slot != open.slots.end()) {
        if (auto device = slot->device.lock()) {
            return device;
        }
    }
    auto device = std::make_shared<Device>(choice);
    const std::scoped_lock guard(open.lock);
    if (slot != open.slots.end()) {
        slot->device = device;
    } else {
        open.slots.push_back({choice, device});
    }
    return device;
}

void Device::for_each(FunctionRef<void(Device&)> visit) {
    auto& open = immortal<OpenDevices>();
    for (std::size_t index = 0, count = 1; index < count; ++index) {
        std::shared_ptr<Device> device;
        {
            const std::scoped_lock guard(open.lock);
            count = open.slots.size();
            device = index < count ? open.slots[index].device.lock() : nullptr;
        }
        if (device) {
            visit(*device);
        }
    }
}

Device::Device(DeviceChoice choice)
    : driver_(std::make_shared<driver::PrimaryContext>(*choice.api, choice.ordinal)),
      info_(describe_device(choice)), work_(std::make_shared<QueuedWork>()),
      releases_(std::make_shared<ReleaseQueue>(driver_, work_)),
      allocator_(std::make_shared<Allocator>(driver_, info_.total_bytes, work_, releases_)),
      bus_(*driver_,
           [this] { return waiting_copies_.are_on_at_least(transfer::Bus::engine_queues); }),
      pinned_pool_(*driver_,
                   [this](driver::OwnedPinned surplus) { releases_->release(std::move(surplus)); }),
      blocking_stager_(bus_, pinned_pool_), stream_stager_(bus_, pinned_pool_) {
    driver_->check(api().DriverGetVersion(&driver_version_), "read the driver's version");
    wants_arrays_ = checking().checks != 0;
}

driver::Checking Device::checking() const {
    driver::Checking checking;
    if (api().get_checking != nullptr) {
        driver_->check(api().get_checking(driver_->native(), &checking), "read the checks");
    }
    return checking;
}

void Device::change_checking(FunctionRef<void(driver::Checking&)> change) {
    const std::scoped_lock lock(checking_mutex_);
    driver::Checking changed = checking();
    change(changed);
    if ((changed.checks & ~driver::all_checks) != 0) {
        fail(Status::argument, "The checks ", Hex{changed.checks},
             " are not a combination of GX_CPU_CHECK_ values.");
    }
    if (changed.timeout_ms > INT32_MAX) {
        fail(Status::argument, "The timeout, ", changed.timeout_ms,
             " ms, is negative or over 24 days. For no limit, give 0.");
    }
    if (api().set_checking != nullptr) {
        driver_->check(api().set_checking(driver_->native(), changed), "set the checks");
        wants_arrays_ = changed.checks != 0;
    }
}

compiler::Target Device::target() const noexcept {
    return {.architecture = static_cast<int>(info().architecture),
            .runs_machine_code = api().runs_machine_code,
            .driver_version = driver_version()};
}

bool Device::has_faulted() const noexcept {
    return !attempt([this] { allocator_->pool().throw_if_faulted(); });
}

void Device::throw_if_faulted() const {
    // Asking the driver reports a fault that no call has met yet.
    if (driver_->faults().fault() || has_faulted()) {
        if (const auto fault = driver_->faults().fault()) {
            throw Failure(*fault);
        }
        allocator_->pool().throw_if_faulted();
    }
}

CUfunction Device::converter() {
    const std::scoped_lock lock(converter_mutex_);
    if (converter_ == nullptr) {
        const driver::Current current(*driver_);
        CUmodule module = nullptr;
        driver_->check(api().ModuleLoadDataEx(&module, convert_ptx, 0, nullptr, nullptr),
                       "load the converting kernel");
        converter_module_ = {*driver_, module};
        driver_->check(api().ModuleGetFunction(&converter_, module, "gx_convert"),
                       "load the converting kernel");
    }
    return converter_;
}

bool Device::can_access(const Device& peer) const {
    if (&peer == this || &peer.api() != &api() ||
        std::max(driver_->ordinal(), peer.driver_->ordinal()) >= most_peers) {
        return &peer == this;
    }
    int is_possible = 0;
    driver_->check(
        api().DeviceCanAccessPeer(&is_possible, driver_->device(), peer.driver_->device()),
        "ask about peer access");
    return is_possible != 0;
}

void Device::enable_access_to(Device& peer) {
    if (!can_access(peer)) {
        fail(Status::unsupported, driver_->id(), " cannot reach the memory of ", peer.driver_->id(),
             ". Copy between them with gx_copy_peer.");
    }
    if (&peer == this) {
        return;
    }
    const driver::Current current(*driver_);
    const CUresult result = api().CtxEnablePeerAccess(peer.driver_->native(), 0);
    if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
        driver_->check(result, "enable access to ", peer.driver_->id());
    }
    if (peer.pool() != nullptr) {
        const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, driver_->ordinal()},
                                     CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        driver_->check(api().MemPoolSetAccess(peer.pool(), &access, 1), "enable access to ",
                       peer.driver_->id());
    }
    peer.work_->add_peer(work_);
    peer.accessors_ |= peer_bit(driver_->ordinal());
}

bool Device::is_reached_by(const Device& other) const noexcept {
    return &other == this ||
           (&other.api() == &api() && (accessors_ & peer_bit(other.driver_->ordinal())) != 0);
}

} // namespace gx::core
