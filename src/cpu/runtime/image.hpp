#pragma once

#include "cpu/runtime/copy.hpp"
#include "cpu/runtime/registry.hpp"

#include <cuda.h>

#include <vector>

namespace gx::cpu {

/// How an image is addressed, or how an instruction addresses one.
struct Geometry {
    u8 dimensions = 1; ///< Of one layer or face.
    bool layered = false;
    bool cube = false;

    bool operator==(const Geometry&) const = default;
};

/// Texels in rows: an array, or the linear or pitched memory under a texture.
struct Image {
    Placement place;
    CUarray_format format{};
    u32 channels = 0;
    u32 channel_size = 0;
    Extent size{}; ///< In texels, and at least 1 each way. Layers and faces count as depth.
    Geometry geometry;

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

/// Its levels are arrays with handles of their own, which end with it.
struct MipmappedArray {
    MipmappedArray() = default;
    MipmappedArray(const MipmappedArray&) = delete;
    MipmappedArray& operator=(const MipmappedArray&) = delete;

    ~MipmappedArray() {
        for (CUarray level : levels) {
            Registry::instance().remove(reinterpret_cast<u64>(level));
        }
    }

    std::vector<CUarray> levels;
};

/// How a texture chooses among a mipmap's levels.
struct LevelChoice {
    float bias = 0;
    float least = 0;
    float most = 0;
    bool blends = false;
};

struct Texture {
    Image image;
    std::array<CUaddress_mode, 3> address_modes{};
    std::array<u32, 4> border{}; ///< As a texel of the image, with each channel extended.
    bool is_linear_memory = false;
    bool filters = false;
    bool normalised_coordinates = false;
    bool reads_integers = false;
    std::vector<Texture> levels; ///< Of a mipmap, each as a texture of its own.
    LevelChoice level_choice;
};

struct Surface {
    Image image;
};

} // namespace gx::cpu
