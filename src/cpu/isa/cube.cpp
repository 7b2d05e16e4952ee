#include "cpu/isa/cube.hpp"

#include "cpu/isa/floats.hpp"

namespace gx::cpu {
namespace {
namespace cube {

using Vector = std::array<float, 3>;

float read(Warp& warp, Slot slot, u32 lane) {
    return from_word<float>(warp.lanes<u32>(slot)[lane]);
}

void write(Warp& warp, Slot slot, u32 lane, float value) {
    warp.lanes<u32>(slot)[lane] = to_word(value);
}

Vector read_vector(Warp& warp, const Op& op, u32 lane) {
    return {read(warp, op.in[0], lane), read(warp, op.in[1], lane), read(warp, op.in[2], lane)};
}

/// A tie goes to the later axis.
u32 face_of(const Vector& direction) {
    u32 major = 0;
    for (u32 axis = 1; axis < direction.size(); ++axis) {
        major = std::fabs(direction[axis]) >= std::fabs(direction[major]) ? axis : major;
    }
    return 2 * major + (direction[major] < 0 ? 1 : 0);
}

/// The vector along the face's x and y, and out through it.
Vector seen_from(u32 face, const Vector& vector) {
    const auto [x, y, z] = vector;
    switch (face) {
    case 0: return {-z, -y, x};
    case 1: return {z, -y, -x};
    case 2: return {x, z, y};
    case 3: return {x, -z, -y};
    case 4: return {x, -y, z};
    default: return {-x, -y, -z};
    }
}

void find_places(Warp& warp, const Op& op) {
    for (const u32 lane : Lanes(warp.active())) {
        const Vector direction = read_vector(warp, op, lane);
        const u32 face = face_of(direction);
        const auto [across, down, out] = seen_from(face, direction);
        const float scale = 0.5F / out;
        write(warp, op.out[0], lane, across * scale + 0.5F);
        write(warp, op.out[1], lane, down * scale + 0.5F);
        warp.lanes<u32>(op.out[2])[lane] = face;
        write(warp, op.out[3], lane, scale);
    }
}

void find_slices(Warp& warp, const Op& op) {
    for_each_object<Texture>(warp, op, [&](const Texture& texture, Mask users) {
        const u32 last_layer = std::max(texture.image.size[2] / cube_faces, 1U) - 1;
        for (const u32 lane : Lanes(users)) {
            const u32 layer = std::min(warp.lanes<u32>(op.in[2])[lane] & 0xFFFF, last_layer);
            warp.lanes<u32>(op.out[0])[lane] = layer * cube_faces + warp.lanes<u32>(op.in[1])[lane];
        }
    });
}

/// Takes a change of direction, the face and its scale.
void turn_changes(Warp& warp, const Op& op) {
    for (const u32 lane : Lanes(warp.active())) {
        const Vector change =
            seen_from(warp.lanes<u32>(op.in[3])[lane], read_vector(warp, op, lane));
        const float scale = read(warp, op.in[4], lane);
        for (u32 axis = 0; axis < change.size(); ++axis) {
            write(warp, op.out[axis], lane, change[axis] * scale);
        }
    }
}

/// Takes a turned change, and the place. A step outwards moves the place towards the face's centre.
void project_changes(Warp& warp, const Op& op) {
    for (const u32 lane : Lanes(warp.active())) {
        const Vector change = read_vector(warp, op, lane);
        for (u32 axis = 0; axis < 2; ++axis) {
            const float from_centre = 2 * read(warp, op.in[3 + axis], lane) - 1;
            write(warp, op.out[axis], lane, change[axis] - from_centre * change[2]);
        }
    }
}

template <std::size_t count>
std::array<Slot, count> emit(Decoder& d, Handler run, std::initializer_list<Slot> inputs) {
    std::array<Slot, count> results;
    std::ranges::generate(results, [&] { return d.temporary(false); });
    std::ranges::copy(results, d.emit(run, inputs).out.begin());
    return results;
}

} // namespace cube
} // namespace

CubePlace emit_cube_place(Decoder& d, const std::array<Slot, 3>& direction) {
    const auto [x, y, face, scale] =
        cube::emit<4>(d, cube::find_places, {direction[0], direction[1], direction[2]});
    return {x, y, face, scale};
}

Slot emit_cube_slice(Decoder& d, Slot texture, Slot face, Slot layer) {
    return d.apply({cube::find_slices}, {texture, face, layer});
}

std::array<Slot, 3> emit_cube_gradient(Decoder& d, const CubePlace& place,
                                       const std::array<Slot, 3>& change) {
    const auto [across, down, out] = cube::emit<3>(
        d, cube::turn_changes, {change[0], change[1], change[2], place.face, place.scale});
    const auto [x, y] =
        cube::emit<2>(d, cube::project_changes, {across, down, out, place.x, place.y});
    return {x, y, d.constant(0)};
}

} // namespace gx::cpu
