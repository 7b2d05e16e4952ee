#pragma once

#include "core/arguments/described_arguments.hpp"
#include "core/device/context.hpp"
#include "transfer/packing/packed_image.hpp"

// Copies between a sealed image and its allocation. No kernel may be using the ranges meanwhile.

namespace gx::core {

using ImageRanges = std::span<const transfer::PackedImage::Range>;

inline void upload_range(Device& device, const transfer::PackedImage& image, const Memory& memory,
                         transfer::PackedImage::Range range) {
    device.blocking_stager().upload(memory.address() + range.offset, range.size,
                                    [&](std::span<std::byte> piece, std::uint64_t offset) {
                                        image.gather(piece, range.offset + offset);
                                    });
}

/// Comes after the context's plain calls.
inline void upload_ranges(Context& context, transfer::PackedImage& image, const Memory& memory,
                          ImageRanges ranges) {
    image.bind(memory.address());
    for (const auto& range : ranges) {
        if (range.size != 0) {
            context.queue().finish();
            upload_range(context.device(), image, memory, range);
        }
    }
}

inline void download_ranges(Device& device, transfer::PackedImage& image, const Memory& memory,
                            ImageRanges ranges) {
    for (const auto& range : ranges) {
        if (range.size != 0) {
            device.blocking_stager().download(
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
    describe_parts(context, image, memory);
}

/// Comes after no queued work, which suits new memory.
inline void upload_image_now(Device& device, transfer::PackedImage& image, const Memory& memory) {
    image.bind(memory.address());
    if (memory.size() != 0) {
        upload_range(device, image, memory, {0, memory.size()});
    }
}

/// Brings back what kernels may have written.
inline void download_image(Device& device, transfer::PackedImage& image, const Memory& memory) {
    const transfer::PackedImage::Range written = image.returning();
    download_ranges(device, image, memory, {&written, 1});
}

} // namespace gx::core
