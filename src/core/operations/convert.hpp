#pragma once

#include "core/device/context.hpp"

namespace gx::core {

/// Copies that convert, on whichever side lets the narrower type cross the bus.
void upload_converted(Context& context, CUdeviceptr to, const void* from, std::uint64_t count,
                      const gx_conversion& request);
void download_converted(Context& context, void* to, CUdeviceptr from, std::uint64_t count,
                        const gx_conversion& request);

/// Queues or records a conversion within the device. The request's host type is that of `from`.
void queue_conversion(const WorkTarget& target, CUdeviceptr to, CUdeviceptr from,
                      std::uint64_t count, const gx_conversion& request);

} // namespace gx::core
