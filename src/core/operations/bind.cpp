#include "core/operations/bind.hpp"

#include "core/operations/copy.hpp"

namespace gx::core {
namespace {

using reflect::ImageShape;

ImageShape image_shape_of(const gx_texel_shape& shape) {
    const bool is_layered = (shape.flags & GX_ARRAY_LAYERED) != 0;
    if ((shape.flags & GX_ARRAY_CUBE) != 0) {
        return is_layered ? ImageShape::layered_cube : ImageShape::cube;
    }
    if (is_layered) {
        return shape.height == 0 ? ImageShape::layered_line : ImageShape::layered_plane;
    }
    return shape.depth != 0    ? ImageShape::volume
           : shape.height != 0 ? ImageShape::plane
                               : ImageShape::line;
}

std::string_view describe_image_shape(ImageShape shape) {
    switch (shape) {
    case ImageShape::line: return "1D";
    case ImageShape::plane: return "2D";
    case ImageShape::volume: return "3D";
    case ImageShape::cube: return "a cube";
    case ImageShape::layered_line: return "layered 1D";
    case ImageShape::layered_plane: return "layered 2D";
    default: return "layered cubes";
    }
}

/// What a fetch gives, such as "4 channels of 8-bit unsigned integers".
std::string describe_fetch(gx_type type, unsigned channels, bool is_normalized) {
    const std::string start = concat(channels, channels == 1 ? " channel of " : " channels of ");
    if (is_normalized || type >= GX_TYPE_FLOAT16) {
        return start + "floats";
    }
    const int step = static_cast<int>(type) - GX_TYPE_INT8;
    return concat(start, 8 << (step / 2 & 3), "-bit ", step % 2 == 0 ? "signed" : "unsigned",
                  " integers");
}

/// The hardware would give wrong numbers for any of these, and say nothing.
void require_fit(const reflect::ImageReference& reference, const SampledObject& object) {
    const std::string start = concat("Cannot bind ", describe_reference(reference), ": ");
    if (reference.is_surface != (object.kind() == reflect::Kind::surface)) {
        fail(Status::mismatch, start, "it was given a ",
             reference.is_surface ? "texture." : "surface.");
    }
    const gx_texel_shape& shape = object.shape();
    if (image_shape_of(shape) != reference.shape) {
        fail(Status::mismatch, start, "it is declared as ", describe_image_shape(reference.shape),
             ", but was given ", describe_image_shape(image_shape_of(shape)), ".");
    }
    if (reference.is_surface) {
        return;
    }
    const std::string wanted = describe_fetch(static_cast<gx_type>(reference.number),
                                              reference.channels, reference.is_normalized);
    const std::string given = describe_fetch(shape.type, shape.channels, object.is_normalized());
    if (wanted != given) {
        fail(Status::mismatch, start, "it reads ", wanted, ", but the texture gives ", given,
             reference.is_normalized == object.is_normalized()
                 ? "."
                 : ". A normalised read in the sampler goes with cudaReadModeNormalizedFloat.");
    }
}

} // namespace

void bind_reference(Module& module, const std::string& name,
                    const std::shared_ptr<const SampledObject>& object) {
    const reflect::ImageReference& reference =
        reflect::find_reference(module.catalog()->signatures(), name);
    Context& context = *module.context();
    if (&object->context().device() != &context.device()) {
        fail(Status::argument, "Cannot bind ", describe_reference(reference),
             ": what was given belongs to another device.");
    }
    require_fit(reference, *object);
    module.references().bind(reference, object, [&](bool was_bound) {
        if (was_bound) {
            context.device().work()->work_that_may_use(module).wait();
        }
        const std::uint64_t native = object->native();
        upload(context, module.variable(reference.symbol).address, &native, sizeof native);
    });
}

} // namespace gx::core
