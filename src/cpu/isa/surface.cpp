#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/geometry.hpp"

#include <algorithm>
#include <cstring>

// An access is two ops: one finds each lane's place, and the next moves the data.

namespace gx::cpu {
namespace {
namespace surface {

enum class Boundary : u8 { trap, clamp, zero };

/// Null for an access that is to be dropped.
std::byte* place_in(const Image& image, std::array<s64, 3> at, u32 size, Boundary boundary,
                    u32 lane) {
    const s64 row_bytes = s64{image.size[0]} * image.texel_size();
    const std::array<s64, 3> last{row_bytes / size * size - size, s64{image.size[1]} - 1,
                                  s64{image.size[2]} - 1};
    const auto fault = [&](CUresult code, const char* how) {
        return Fault{code, lane, concat("accessed ", ByteSize{size}, " of a surface ", how),
                     concat("It used (", join(at, ", "), "), and the surface is ", row_bytes,
                            " bytes by ", image.size[1], " by ", image.size[2], ".")};
    };
    if (at[0] % size != 0) {
        throw fault(CUDA_ERROR_MISALIGNED_ADDRESS, "at a misaligned x, which counts bytes,");
    }
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
        if (at[axis] >= 0 && at[axis] <= last[axis]) {
            continue;
        }
        if (boundary == Boundary::trap) {
            throw fault(CUDA_ERROR_ILLEGAL_ADDRESS, "out of bounds");
        }
        if (boundary == Boundary::zero || last[axis] < 0) {
            return nullptr;
        }
        at[axis] = at[axis] < 0 ? 0 : last[axis];
    }
    return image.place.row(static_cast<u64>(at[1]), static_cast<u64>(at[2])) + at[0];
}

struct Search {
    Geometry geometry;
    Boundary boundary;
};

/// A cube's faces are accessed as layers, and a volume's first slice is an image.
bool can_reach(Geometry access, Geometry image) {
    return access == image || (image.cube && access == Geometry{2, true}) ||
           (image == Geometry{3} && access == Geometry{2});
}

/// The immediate is the Search, and the count the size of the access.
void find_places(Warp& warp, const Op& op) {
    const auto search = std::bit_cast<Search>(static_cast<u32>(op.immediate));
    for_each_object<Surface>(warp, op, [&](const Surface& surface, Mask users) {
        if (!can_reach(search.geometry, surface.image.geometry)) {
            fail_wrong_kind(surface.image, search.geometry, "surface", *Lanes(users));
        }
        for (const u32 lane : Lanes(users)) {
            const auto at = [&](u32 axis) {
                return static_cast<s32>(warp.lanes<u32>(op.in[1 + axis])[lane]);
            };
            warp.lanes<u64>(op.out[0])[lane] = reinterpret_cast<u64>(
                place_in(surface.image, {at(0), at(1), at(2)}, op.count, search.boundary, lane));
        }
    });
}

/// The immediate is the size of an element.
template <class Element, bool stores>
void transfer(Warp& warp, const Op& op) {
    for (const u32 lane : Lanes(warp.active())) {
        auto* const place = reinterpret_cast<std::byte*>(warp.lanes<u64>(op.in[0])[lane]);
        for (u32 index = 0; index < op.count; ++index) {
            Element& value = warp.lanes<Element>(stores ? op.in[1 + index] : op.out[index])[lane];
            if (!stores) {
                value = 0;
            }
            if (place != nullptr) {
                void* const stored = place + index * op.immediate;
                std::memcpy(stores ? stored : &value, stores ? &value : stored, op.immediate);
            }
        }
    }
}

template <bool stores>
void decode_access(Decoder& d) {
    d.expect({"b"});
    d.accept({"ca", "cg", "cs", "cv", "wb", "wt"});
    const u32 count = d.take_vector_width();
    const Type type = d.take_type({Type::b8, Type::b16, Type::b32, Type::b64});
    const auto [geometry, handle, at, cube_layer] =
        read_image_operand(d, d.operand(stores ? 0 : 1), Type::s32);
    if (geometry.cube) {
        d.unsupported();
    }
    const std::vector<Operand> data = d.elements(d.operand(stores ? 1 : 0), count);

    Op& search = d.emit(find_places, {handle, at[0], at[1], at[2]});
    const auto boundary = static_cast<Boundary>(d.accept({"trap", "clamp", "zero"}).value_or(0));
    search.immediate = std::bit_cast<u32>(Search{geometry, boundary});
    search.role = Role::control;
    search.count = static_cast<u8>(count * ptx::size_of(type));
    std::array<Slot, 5> inputs{search.out[0] = d.temporary(true)};
    for (u32 index = 0; index < count && stores; ++index) {
        inputs[1 + index] = d.read(data[index], type);
    }
    Op& op = d.emit(is_wide(type) ? transfer<u64, stores> : transfer<u32, stores>);
    op.in = inputs;
    op.role = stores ? Role::surface_store : Role::surface_load;
    op.memory.size = static_cast<u8>(ptx::size_of(type));
    op.immediate = ptx::size_of(type);
    op.count = static_cast<u8>(count);
    if (!stores) {
        d.write_results(op, data, type);
    }
}

constexpr Opcode opcodes[] = {{"suld", decode_access<false>},
                              {"sust", decode_access<true>},
                              {"suq", decode_size_query<Surface>}};

} // namespace surface
} // namespace

Family surface_family() {
    return surface::opcodes;
}

} // namespace gx::cpu
