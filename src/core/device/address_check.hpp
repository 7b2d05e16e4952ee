#pragma once

#include "core/device/device.hpp"

#include <string>
#include <string_view>

namespace gx::core {

/// Finds out whether `device` can use a range, whoever allocated it, and holds it if it is gx's.
/// Returns the problem as the rest of a sentence ("is 0x7f00, which ..."), or nothing.
std::string admit_range(Device& device, CUdeviceptr address, std::uint64_t bytes,
                        KeepAlive& keep_alive);

/// Throws Status::argument: `subject`, such as "The copy's source", and then the problem.
void require_range(Device& device, CUdeviceptr address, std::uint64_t bytes, KeepAlive& keep_alive,
                   std::string_view subject);

/// Whether the address may be one that malloc gave a kernel. The driver knows nothing of those, and
/// only kernels can use them.
bool may_be_from_malloc(Device& device, CUdeviceptr address);

/// How a graph's copy names an address. Under WDDM, managed memory may not be called unified.
CUmemorytype memory_type_in_graph(const Device& device, CUdeviceptr address);

enum class HostKind : std::uint8_t {
    pageable,
    direct,       ///< Pinned or managed: the device copies it by itself, in stream order.
    partly_pinned ///< Which the driver refuses to copy.
};

/// Throws Status::argument if the pointer is null, or is really a device address.
HostKind classify_host(Device& device, const void* pointer, std::uint64_t bytes,
                       KeepAlive& keep_alive, std::string_view subject);

} // namespace gx::core
