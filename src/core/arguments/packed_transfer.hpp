#pragma once

#include "core/device/context.hpp"
#include "transfer/packing/packed_image.hpp"

// Copies between a sealed image and its allocation. No kernel may be using the ranges meanwhile.

namespace gx::core {

using ImageRanges = std::span<const transfer::PackedImage::Range>;

/// Comes after the context's plain calls.
inline void upload_ranges(Context& context, transfer::PackedImage& image, const Memory& memory,
                          ImageRanges ranges) {
    image.bind(memory.address());
    for (const auto& range : ranges) {
        if (range.size != 0) {
            context.queue().finish();
            context.device().parallel_stager().upload(
                memory.address() + range.offset, range.size,
                [&](std::span<std::byte> piece, std::uint64_t offset) {
                    image.gather(piece, range.offset + offset);
                });
        }
    }
}

inline void download_ranges(Context& context, transfer::PackedImage& image, const Memory& memory,
                            ImageRanges ranges) {
    for (const auto& range : ranges) {
        if (range.size != 0) {
            context.device().parallel_stager().download(
                memory.address() + range.offset, range.size,
                [&](std::span<std::byte> piece, std::uint64_t offset) {
                    image.scatter(piece, range.offset + offset);
                });
        }
    }
    image.deliver();
}

inline void upload_image(Context& context, transfer::PackedImage& image, const Memory& memory) {
    const transfer::PackedImage::Range whole{0, memory.size()};
    upload_ranges(context, image, memory, {&whole, 1});
}

/// Brings back what kernels may have written.
inline void download_image(Context& context, transfer::PackedImage& image, const Memory& memory) {
    const transfer::PackedImage::Range written = image.returning();
    download_ranges(context, image, memory, {&written, 1});
}

} // namespace gx::core
