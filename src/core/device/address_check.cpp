#include "core/device/address_check.hpp"

#include "platform/pages.hpp"

#include <array>
#include <limits>

namespace gx::core {
namespace {

/// What the driver knows of an address. All is zero if it knows nothing.
struct DriverView {
    unsigned memory_type = 0;
    unsigned is_managed = 0;
    int ordinal = 0;
    CUdeviceptr base = 0;
    std::size_t size = 0;
    CUmemoryPool pool = nullptr;
    CUdeviceptr device_address = 0;

    bool is_known() const { return memory_type != 0; }
    bool is_on_device() const { return memory_type == CU_MEMORYTYPE_DEVICE && is_managed == 0; }

    bool covers(CUdeviceptr address, std::uint64_t bytes) const {
        const bool has_range = size != 0 && address - base <= size;
        return !has_range || bytes <= size - (address - base);
    }
};

DriverView ask_driver(const Device& device, CUdeviceptr address) {
    DriverView view;
    std::array attributes = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,     CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
    std::array<void*, attributes.size()> answers = {
        &view.memory_type, &view.is_managed, &view.ordinal,       &view.base,
        &view.size,        &view.pool,       &view.device_address};
    const driver::Current current(device.driver());
    device.driver().check(device.api().PointerGetAttributes(attributes.size(), attributes.data(),
                                                            answers.data(), address),
                          "look up ", Hex{address});
    return view;
}

std::string overrun_text(CUdeviceptr address, std::uint64_t bytes, CUdeviceptr base,
                         std::uint64_t size) {
    return concat("is ", bytes, " bytes from offset ", address - base, " of an allocation of ",
                  size, " bytes, and so runs past its end. Check the size, which is in bytes.");
}

std::string elsewhere_text(CUdeviceptr address, std::string_view owner, const Device& device) {
    return concat("is ", Hex{address}, ", which is memory of ", owner, ", not of ",
                  device.driver().id(), ". Copy it across, or enable peer access.");
}

std::string unknown_text(Device& device, CUdeviceptr address) {
    if (device.addresses().was_freed(address)) {
        return concat("is ", Hex{address},
                      ", which has been freed. Keep memory until its last use is queued.");
    }
    return concat("is ", Hex{address}, ", which is not memory that ", device.driver().id(),
                  " can reach. If it is a host pointer, upload the data and pass the buffer, or "
                  "use mapped or managed memory.");
}

std::optional<std::string> admit_from_other_devices(Device& device, CUdeviceptr address,
                                                    std::uint64_t bytes, KeepAlive& keep_alive) {
    std::optional<std::string> verdict;
    Device::for_each([&](Device& owner) {
        auto region = &owner != &device ? owner.addresses().find(address) : std::nullopt;
        if (!region || (address == region->end() && !owner.is_reached_by(device))) {
            return;
        }
        const bool is_shared_by_family = region->kind == AddressMap::Kind::host;
        if (is_shared_by_family ? &owner.api() != &device.api() : !owner.is_reached_by(device)) {
            verdict = elsewhere_text(address, owner.driver().id(), device);
        } else if (bytes > region->end() - address) {
            verdict = overrun_text(address, bytes, region->base, region->size);
        } else {
            keep_alive.add(std::move(region->resource));
            verdict = "";
        }
    });
    return verdict;
}

bool is_foreign(const DriverView& view, const Device& device) {
    // The driver still knows a pool's freed memory, but all that is live in gx's is in the map.
    return view.is_known() && (view.pool == nullptr || view.pool != device.pool());
}

bool has_peer_access(const Device& device, int ordinal) {
    bool has_access = ordinal == device.driver().ordinal();
    Device::for_each([&](Device& owner) {
        has_access |= owner.driver().ordinal() == ordinal && owner.is_reached_by(device);
    });
    return has_access;
}

std::string admit_foreign(Device& device, CUdeviceptr address, std::uint64_t bytes) {
    DriverView view = ask_driver(device, address);
    if (!view.is_on_device() && view.device_address != 0 && view.device_address != address) {
        return concat("is ", Hex{address}, ", the host's address of registered memory, which ",
                      device.driver().id(), " has at ", Hex{view.device_address},
                      ". Pass the buffer, or its address on the device.");
    }
    if (!is_foreign(view, device) && bytes == 0 && !device.addresses().was_freed(address)) {
        view = ask_driver(device, address - 1); // It may be one past the end.
    }
    if (!is_foreign(view, device) || (!view.is_on_device() && view.device_address == 0)) {
        return unknown_text(device, address);
    }
    if (view.is_on_device() && !has_peer_access(device, view.ordinal)) {
        return elsewhere_text(address, concat(device.api().family, ':', view.ordinal), device);
    }
    return view.covers(address, bytes) ? "" : overrun_text(address, bytes, view.base, view.size);
}

} // namespace

std::string admit_range(Device& device, CUdeviceptr address, std::uint64_t bytes,
                        KeepAlive& keep_alive) {
    if (device.addresses().hold(address, bytes, keep_alive)) [[likely]] {
        return "";
    }
    const auto region = device.addresses().find(address);
    if (address == 0) {
        return bytes == 0 ? "" : "is null. Allocate it first.";
    }
    if (region && address != region->end() && !region->resource->is_usable()) {
        return concat(
            "is ", Hex{address},
            ", of an OpenGL buffer that has been unmapped. Map it again, and use the new address.");
    }
    if (region && address != region->end()) {
        return overrun_text(address, bytes, region->base, region->size);
    }
    if (auto verdict = admit_from_other_devices(device, address, bytes, keep_alive)) {
        return std::move(*verdict);
    }
    // Another library's memory may start where gx's ends.
    std::string problem = admit_foreign(device, address, bytes);
    if (region && !problem.empty()) {
        return overrun_text(address, bytes, region->base, region->size);
    }
    return problem;
}

void require_range(Device& device, CUdeviceptr address, std::uint64_t bytes, KeepAlive& keep_alive,
                   std::string_view subject) {
    if (const std::string problem = admit_range(device, address, bytes, keep_alive);
        !problem.empty()) {
        fail(Status::argument, subject, ' ', problem);
    }
}

bool may_be_from_malloc(Device& device, CUdeviceptr address) {
    // The driver keeps a GPU's addresses out of the host's use by reserving them.
    return device.driver().suspects(CU_LIMIT_MALLOC_HEAP_SIZE) &&
           !device.addresses().find(address) && !device.addresses().was_freed(address) &&
           !ask_driver(device, address).is_known() &&
           platform::is_only_reserved(reinterpret_cast<const void*>(address));
}

CUmemorytype memory_type_in_graph(const Device& device, CUdeviceptr address) {
    const bool is_restricted =
        device.driver().attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) == 0 &&
        ask_driver(device, address).is_managed != 0;
    return is_restricted ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
}

HostKind classify_host(Device& device, const void* pointer, std::uint64_t bytes,
                       KeepAlive& keep_alive, std::string_view subject) {
    const auto address = reinterpret_cast<CUdeviceptr>(pointer);
    if (pointer == nullptr || bytes > std::numeric_limits<CUdeviceptr>::max() - address) {
        fail(Status::argument, subject,
             pointer == nullptr ? " is null." : " runs past the end of the address space.");
    }
    for (const AddressMap* map : {&device.addresses(), &device.host_addresses()}) {
        auto region = map->find(address);
        if (region && region->kind == AddressMap::Kind::host && address != region->end()) {
            const bool is_whole = bytes <= region->end() - address;
            keep_alive.add(std::move(region->resource));
            return is_whole ? HostKind::direct : HostKind::partly_pinned;
        }
    }
    const DriverView view = ask_driver(device, address);
    if (view.is_on_device()) {
        fail(Status::argument, subject, " is ", Hex{address},
             ", which is device memory, not host memory. Check the copy's direction.");
    }
    if (!view.is_known()) {
        return HostKind::pageable;
    }
    return view.covers(address, bytes) ? HostKind::direct : HostKind::partly_pinned;
}

} // namespace gx::core
