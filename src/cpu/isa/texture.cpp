#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/cube.hpp"
#include "cpu/isa/floats.hpp"
#include "cpu/isa/mipmap.hpp"

namespace gx::cpu {
namespace {
namespace texture {

/// Where the level of detail comes from, in the order of tex's modifiers.
enum class Detail : u8 { base, level, gradients };

/// The hardware takes a row for an image one texel high.
bool is_flat(Geometry geometry) {
    return geometry.dimensions < 3 && !geometry.layered && !geometry.cube;
}

void check_kind(const Texture& texture, Lookup lookup, u32 lane) {
    const Geometry geometry = texture.image.geometry;
    if (lookup.geometry != geometry && !(is_flat(lookup.geometry) && is_flat(geometry))) {
        fail_wrong_kind(texture.image, lookup.geometry, "texture", lane);
    }
    const bool fetches = lookup.by_index && lookup.geometry == Geometry{1};
    if (fetches != texture.is_linear_memory) {
        fail_wrong_kind(fetches ? "tex1Dfetch on a texture that is not over linear memory"
                                : "a texture over linear memory other than by tex1Dfetch",
                        lane);
    }
}

/// The immediate is the Lookup, and the last input the level of detail.
void sample_lanes(Warp& warp, const Op& op) {
    const auto lookup = std::bit_cast<Lookup>(op.immediate);
    for_each_object<Texture>(warp, op, [&](const Texture& texture, Mask users) {
        check_kind(texture, lookup, *Lanes(users));
        Texels texels;
        for (std::array<u32, warp_size>& channel : texels) {
            channel.fill(0);
        }
        const std::array<const u32*, 3> at = {warp.lanes<u32>(op.in[1]), warp.lanes<u32>(op.in[2]),
                                              warp.lanes<u32>(op.in[3])};
        if (texture.levels.empty()) {
            sample(texture, lookup, at, texels);
        } else {
            sample_levels(texture, lookup, at, warp.lanes<u32>(op.in[4]), texels);
        }
        for (u32 channel = 0; channel < texels.size(); ++channel) {
            merge_lanes(users, warp.lanes<u32>(op.out[channel]), texels[channel].data());
        }
    });
}

float level_as_float(s32 level) {
    return static_cast<float>(level);
}

/// Takes a gradient and the level of detail so far, and gives the coarser of the two.
void find_details(Warp& warp, const Op& op) {
    for_each_object<Texture>(warp, op, [&](const Texture& texture, Mask users) {
        for (const u32 lane : Lanes(users)) {
            const auto input = [&](u32 index) {
                return from_word<float>(warp.lanes<u32>(op.in[index])[lane]);
            };
            const float detail = detail_of_step(texture.image, {input(1), input(2), input(3)});
            warp.lanes<u32>(op.out[0])[lane] = to_word(std::max(input(4), detail));
        }
    });
}

Slot emit_detail_of_gradients(Decoder& d, const ImageOperand& image, const CubePlace& place) {
    const u32 axes = image.geometry.cube ? 3 : image.geometry.dimensions;
    Slot detail = d.constant(to_word(-std::numeric_limits<float>::infinity()));
    for (const std::size_t operand : {2, 3}) {
        const std::vector<Operand> parts = d.elements(d.operand(operand), std::bit_ceil(axes));
        std::array<Slot, 3> step;
        for (u32 axis = 0; axis < step.size(); ++axis) {
            step[axis] = axis < axes ? d.read(parts[axis], Type::f32) : d.constant(0);
        }
        if (image.geometry.cube) {
            step = emit_cube_gradient(d, place, step);
        }
        detail = d.apply({find_details}, {image.handle, step[0], step[1], step[2], detail});
    }
    return detail;
}

void emit_lookup(Decoder& d, Lookup lookup, Detail source) {
    d.expect({"v4"});
    const Type type = d.take_type({Type::u32, Type::s32, Type::f32});
    const Type coordinate_type = d.take_type({Type::s32, Type::f32});
    const ImageOperand image = read_image_operand(d, d.operand(1), coordinate_type);
    lookup.geometry = image.geometry;
    lookup.by_index = coordinate_type == Type::s32;
    lookup.is_biased = source != Detail::base;
    const bool needs_fractions = lookup.gathered_channel >= 0 || image.geometry.cube;
    if (needs_fractions && (lookup.by_index || image.geometry.dimensions != 2)) {
        d.unsupported();
    }

    std::array<Slot, 3> at = image.coordinates;
    CubePlace place;
    if (image.geometry.cube) {
        place = emit_cube_place(d, at);
        at = {place.x, place.y, emit_cube_slice(d, image.handle, place.face, image.cube_layer)};
    }
    Slot detail = d.constant(0);
    if (source == Detail::level) {
        detail = d.read(2, coordinate_type);
        detail = lookup.by_index ? d.apply(scalar<level_as_float>(), {detail}) : detail;
    } else if (source == Detail::gradients) {
        detail = emit_detail_of_gradients(d, image, place);
    }

    const Operand& result = d.operand(0);
    const bool reports_residency = result.kind == Operand::Kind::pair;
    Op& op = d.emit(accelerated<sample_lanes>(), {image.handle, at[0], at[1], at[2], detail});
    op.immediate = std::bit_cast<u64>(lookup);
    op.role = Role::fetch;
    d.write_results(op, d.elements(reports_residency ? result.parts[0] : result, 4), type);
    if (reports_residency) {
        d.write(result.parts[1], Type::pred, d.constant(all_lanes));
    }
}

void decode_tex(Decoder& d) {
    emit_lookup(d, {}, static_cast<Detail>(d.accept({"base", "level", "grad"}).value_or(0)));
}

void decode_tld4(Decoder& d) {
    emit_lookup(d, {.gathered_channel = static_cast<s8>(d.expect({"r", "g", "b", "a"}))},
                Detail::base);
}

constexpr Opcode opcodes[] = {
    {"tex", decode_tex}, {"tld4", decode_tld4}, {"txq", decode_size_query<Texture>}};

} // namespace texture
} // namespace

Family texture_family() {
    return texture::opcodes;
}

} // namespace gx::cpu
