#pragma once

#include "cpu/runtime/copy.hpp"

#include <cuda.h>

namespace gx::cpu {

/// Texels in rows: an array, or the linear or pitched memory under a texture.
struct Image {
    Placement place;
    CUarray_format format{};
    u32 channels = 0;
    u32 channel_size = 0;
    Extent size{}; ///< In texels, and at least 1 each way. Layers count as depth.

    u32 texel_size() const { return channels * channel_size; }
};

struct Array {
    Array() = default;
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;

    ~Array() {
        if (image.place.allocation) {
            free_allocation(*image.place.allocation);
        }
    }

    CUDA_ARRAY3D_DESCRIPTOR descriptor{};
    Image image;
};

struct Texture {
    Image image;
    std::array<CUaddress_mode, 3> address_modes{};
    std::array<u32, 4> border{}; ///< As a texel of the image, with each channel extended.
    bool is_linear_memory = false;
    bool filters = false;
    bool normalised_coordinates = false;
    bool reads_integers = false;
};

struct Surface {
    Image image;
};

} // namespace gx::cpu
