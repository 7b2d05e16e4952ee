#include "cpu/isa/floats.hpp"
#include "cpu/isa/geometry.hpp"
#include "cpu/isa/sampler.hpp"

namespace gx::cpu {
namespace {
namespace texture {

/// The immediate is the Lookup.
void sample_lanes(Warp& warp, const Op& op) {
    const auto lookup = std::bit_cast<Lookup>(static_cast<u32>(op.immediate));
    for_each_object<Texture>(warp, op, [&](const Texture& texture, Mask users) {
        Texels texels;
        for (std::array<u32, warp_size>& channel : texels) {
            channel.fill(0);
        }
        sample(texture, lookup,
               {warp.lanes<u32>(op.in[1]), warp.lanes<u32>(op.in[2]), warp.lanes<u32>(op.in[3])},
               texels);
        for (u32 channel = 0; channel < texels.size(); ++channel) {
            merge_lanes(users, warp.lanes<u32>(op.out[channel]), texels[channel].data());
        }
    });
}

void emit_lookup(Decoder& d, Lookup lookup) {
    d.expect({"v4"});
    const Type type = d.take_type({Type::u32, Type::s32, Type::f32});
    const Type coordinate_type = d.take_type({Type::s32, Type::f32});
    const auto [geometry, handle, at] = read_image_operand(d, d.operand(1), coordinate_type);
    lookup.dimensions = static_cast<u8>(geometry.dimensions);
    lookup.layered = geometry.layered;
    lookup.by_index = coordinate_type == Type::s32;
    if (lookup.gathered_channel >= 0 && (lookup.by_index || geometry.dimensions != 2)) {
        d.unsupported();
    }

    const Operand& result = d.operand(0);
    const bool reports_residency = result.kind == Operand::Kind::pair;
    Op& op = d.emit(accelerated<sample_lanes>(), {handle, at[0], at[1], at[2]});
    op.immediate = std::bit_cast<u32>(lookup);
    d.write_results(op, d.elements(reports_residency ? result.parts[0] : result, 4), type);
    if (reports_residency) {
        d.write(result.parts[1], Type::pred, d.constant(all_lanes));
    }
}

void decode_tex(Decoder& d) {
    // A texture has one level, so a level of detail or gradients change nothing.
    const u32 extra_operands = d.accept({"base", "level", "grad"}).value_or(0);
    d.operand(1 + extra_operands);
    emit_lookup(d, {});
}

void decode_tld4(Decoder& d) {
    emit_lookup(d, {.gathered_channel = static_cast<s8>(d.expect({"r", "g", "b", "a"}))});
}

constexpr Opcode opcodes[] = {
    {"tex", decode_tex}, {"tld4", decode_tld4}, {"txq", decode_size_query<Texture>}};

} // namespace texture
} // namespace

Family texture_family() {
    return texture::opcodes;
}

} // namespace gx::cpu
