#pragma once

#include "cpu/isa/families.hpp"
#include "cpu/machine/block.hpp"

// What textures and surfaces share. Their ops take a handle in in[0].

namespace gx::cpu {

struct ImageOperand {
    Geometry geometry;
    Slot handle;
    std::array<Slot, 3> coordinates; ///< x, y, and z or the layer; 0 where there is none.
    Slot cube_layer;                 ///< For a cube, whose coordinates are a direction.
};

ImageOperand read_image_operand(Decoder& d, const Operand& operand, Type coordinate_type);

/// Throws the lane's Fault for an access of the wrong kind, where a GPU would give zeros or other
/// texels, and say nothing. `noun` is "texture" or "surface".
[[noreturn]] void fail_wrong_kind(const Image& image, Geometry access, const char* noun, u32 lane);
[[noreturn]] void fail_wrong_kind(const std::string& what, u32 lane);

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
