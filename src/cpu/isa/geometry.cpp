#include "cpu/isa/geometry.hpp"

namespace gx::cpu {
namespace {

std::string name_of_geometry(Geometry geometry) {
    return concat(geometry.layered ? "layered " : "",
                  geometry.cube ? "cube" : concat(geometry.dimensions, 'D'));
}

} // namespace

ImageOperand read_image_operand(Decoder& d, const Operand& operand, Type coordinate_type) {
    static constexpr Geometry geometries[] = {
        {1}, {2}, {3}, {1, true}, {2, true}, {2, false, true}, {2, true, true}};
    const Geometry geometry =
        geometries[d.expect({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"})];
    if (operand.kind != Operand::Kind::address || operand.parts.size() < 2) {
        d.invalid("needs a texture or surface object and its coordinates");
    }
    if (operand.parts.size() > 2) {
        d.unsupported("names a sampler, which the CPU device lacks");
    }
    const u32 axes = geometry.cube ? 3 : geometry.dimensions;
    const u32 first = geometry.layered ? 1 : 0;
    const std::vector<Operand> parts = d.elements(operand.parts[1], std::bit_ceil(first + axes));
    ImageOperand result{geometry, d.read(operand.parts[0], Type::u64)};
    result.coordinates.fill(result.cube_layer = d.constant(0));
    for (u32 axis = 0; axis < axes; ++axis) {
        result.coordinates[axis] = d.read(parts[first + axis], coordinate_type);
    }
    if (geometry.layered) {
        (geometry.cube ? result.cube_layer : result.coordinates[2]) = d.read(parts[0], Type::u32);
    }
    return result;
}

void fail_wrong_kind(const std::string& what, u32 lane) {
    throw Fault{CUDA_ERROR_ILLEGAL_INSTRUCTION, lane, "used " + what,
                "Make it of the kind that the kernel expects."};
}

void fail_wrong_kind(const Image& image, Geometry access, const char* noun, u32 lane) {
    fail_wrong_kind(concat("a ", name_of_geometry(image.geometry), ' ', noun, " as a ",
                           name_of_geometry(access), " one"),
                    lane);
}

} // namespace gx::cpu
