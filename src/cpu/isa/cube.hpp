#pragma once

#include "cpu/isa/geometry.hpp"

// A cube is sampled as a layered 2D image, once a direction has become a place on a face.

namespace gx::cpu {

struct CubePlace {
    Slot x;     ///< From 0 to 1.
    Slot y;     ///< Likewise.
    Slot face;  ///< From 0 to 5.
    Slot scale; ///< What a step across the direction is worth on the face.
};

CubePlace emit_cube_place(Decoder& d, const std::array<Slot, 3>& direction);

/// The slice of the image that holds a face of a layer.
Slot emit_cube_slice(Decoder& d, Slot texture, Slot face, Slot layer);

/// What a change of the direction moves the place by, along x and y.
std::array<Slot, 3> emit_cube_gradient(Decoder& d, const CubePlace& place,
                                       const std::array<Slot, 3>& change);

} // namespace gx::cpu
