#pragma once

#include "cpu/isa/families.hpp"
#include "cpu/machine/block.hpp"

// What textures and surfaces share. Their ops take a handle in in[0].

namespace gx::cpu {

struct Geometry {
    u32 dimensions = 1;
    bool layered = false;

    u32 coordinates() const { return dimensions + (layered ? 1 : 0); }
};

struct ImageOperand {
    Geometry geometry;
    Slot handle;
    std::array<Slot, 3> coordinates; ///< x, y, and z or the layer; 0 where there is none.
};

inline ImageOperand read_image_operand(Decoder& d, const Operand& operand, Type coordinate_type) {
    static constexpr Geometry geometries[] = {{1}, {2}, {3}, {1, true}, {2, true}};
    const Geometry geometry = geometries[d.expect({"1d", "2d", "3d", "a1d", "a2d"})];
    if (operand.kind != Operand::Kind::address || operand.parts.size() != 2) {
        d.invalid("needs a texture or surface object and its coordinates");
    }
    const u32 given = geometry.coordinates();
    const std::vector<Operand> parts = d.elements(operand.parts[1], given == 3 ? 4 : given);
    ImageOperand result{geometry, d.read(operand.parts[0], Type::u64)};
    result.coordinates.fill(d.constant(0));
    for (u32 axis = 0; axis < geometry.dimensions; ++axis) {
        result.coordinates[axis] =
            d.read(parts[axis + (geometry.layered ? 1 : 0)], coordinate_type);
    }
    if (geometry.layered) {
        result.coordinates[2] = d.read(parts[0], Type::u32);
    }
    return result;
}

/// Calls `visit` with each object that the active lanes name, and the lanes that name it.
template <class Object, class Visit>
void for_each_object(Warp& warp, const Op& op, const Visit& visit) {
    const u64* const handles = warp.lanes<u64>(op.in[0]);
    for (Mask remaining = warp.active(); remaining != 0;) {
        const u32 first = *Lanes(remaining);
        const u64 handle = handles[first];
        Mask users = 0;
        for (u32 lane = 0; lane < warp_size; ++lane) {
            users |= handles[lane] == handle ? lane_bits[lane] : 0;
        }
        visit(warp.block().object<Object>(handle, first), users & remaining);
        remaining &= ~users;
    }
}

/// txq and suq. The immediate is the axis.
template <class Object>
void query_size(Warp& warp, const Op& op) {
    for_each_object<Object>(warp, op, [&](const Object& object, Mask users) {
        for (const u32 lane : Lanes(users)) {
            warp.lanes<u32>(op.out[0])[lane] = object.image.size[op.immediate];
        }
    });
}

template <class Object>
void decode_size_query(Decoder& d) {
    const u32 axis = d.expect({"width", "height", "depth"});
    const Type type = d.take_type({Type::b32});
    const Slot handle = resize(d, d.address(d.operand(1), Space::generic).base, true, false);
    Op& op = d.emit(query_size<Object>, {handle});
    op.immediate = axis;
    d.write_results(op, {d.operand(0)}, type);
}

} // namespace gx::cpu
