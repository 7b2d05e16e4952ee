#pragma once

#include "core/context.hpp"
#include "transfer/parcel.hpp"

namespace gx::core {

/// Uploads a sealed parcel into `memory`, after the context's plain calls.
inline void send_parcel(Context& context, transfer::Parcel& parcel, const Memory& memory) {
    parcel.bind(memory.address());
    if (memory.size() != 0) {
        context.queue().finish();
        context.device().pipeline().upload(memory.address(), memory.size(),
                                           [&](std::span<std::byte> piece, std::uint64_t offset) {
                                               parcel.gather(piece, offset);
                                           });
    }
}

/// Brings back what kernels may have written. They must have ended.
inline void fetch_parcel(Context& context, transfer::Parcel& parcel, const Memory& memory) {
    const transfer::Parcel::Range range = parcel.returning();
    if (range.size != 0) {
        context.device().pipeline().download(memory.address() + range.offset, range.size,
                                             [&](std::span<std::byte> piece, std::uint64_t offset) {
                                                 parcel.scatter(piece, range.offset + offset);
                                             });
    }
    parcel.deliver();
}

} // namespace gx::core
