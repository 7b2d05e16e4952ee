#pragma once

#include "core/device/context.hpp"
#include "transfer/packing/packed_image.hpp"

namespace gx::core {

/// Uploads a sealed image into `memory`, after the context's plain calls.
inline void upload_image(Context& context, transfer::PackedImage& image, const Memory& memory) {
    image.bind(memory.address());
    if (memory.size() != 0) {
        context.queue().finish();
        context.device().parallel_stager().upload(
            memory.address(), memory.size(),
            [&](std::span<std::byte> piece, std::uint64_t offset) { image.gather(piece, offset); });
    }
}

/// Brings back what kernels may have written. They must have ended.
inline void download_image(Context& context, transfer::PackedImage& image, const Memory& memory) {
    const transfer::PackedImage::Range range = image.returning();
    if (range.size != 0) {
        context.device().parallel_stager().download(
            memory.address() + range.offset, range.size,
            [&](std::span<std::byte> piece, std::uint64_t offset) {
                image.scatter(piece, range.offset + offset);
            });
    }
    image.deliver();
}

} // namespace gx::core
