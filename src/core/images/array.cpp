#include "core/images/array.hpp"

#include "transfer/packing/host_types.hpp"
#include "transfer/packing/numbers.hpp"

#include <bit>

namespace gx::core {
namespace {

struct TexelFormat {
    gx_type type;
    CUarray_format format;
};

constexpr std::array texel_formats = {
    TexelFormat{GX_TYPE_INT8, CU_AD_FORMAT_SIGNED_INT8},
    TexelFormat{GX_TYPE_UINT8, CU_AD_FORMAT_UNSIGNED_INT8},
    TexelFormat{GX_TYPE_INT16, CU_AD_FORMAT_SIGNED_INT16},
    TexelFormat{GX_TYPE_UINT16, CU_AD_FORMAT_UNSIGNED_INT16},
    TexelFormat{GX_TYPE_INT32, CU_AD_FORMAT_SIGNED_INT32},
    TexelFormat{GX_TYPE_UINT32, CU_AD_FORMAT_UNSIGNED_INT32},
    TexelFormat{GX_TYPE_FLOAT16, CU_AD_FORMAT_HALF},
    TexelFormat{GX_TYPE_FLOAT32, CU_AD_FORMAT_FLOAT},
};

constexpr std::uint64_t cube_faces = 6;

/// Layers and faces stay as they are from level to level.
bool is_volume(const gx_texel_shape& shape) {
    return shape.depth != 0 && shape.flags == 0;
}

/// Why no device has an array of this shape, or null.
const char* flaw_of(const gx_texel_shape& shape) {
    const bool is_layered = (shape.flags & GX_ARRAY_LAYERED) != 0;
    if ((shape.flags & ~(GX_ARRAY_LAYERED | GX_ARRAY_CUBE)) != 0) {
        return "its flags are not all GX_ARRAY_ values";
    }
    if (shape.width == 0 || (shape.height == 0 && is_volume(shape))) {
        return "only trailing dimensions may be 0";
    }
    // The driver would quietly keep only the low 32 bits.
    if (std::max({shape.width, shape.height, shape.depth}) > INT32_MAX) {
        return "that is larger than any device allows";
    }
    if (is_layered && shape.depth == 0) {
        return "a layered array needs at least one layer";
    }
    const bool has_whole_cubes =
        is_layered ? shape.depth % cube_faces == 0 : shape.depth == cube_faces;
    if ((shape.flags & GX_ARRAY_CUBE) != 0 && (shape.width != shape.height || !has_whole_cubes)) {
        return "a cube's faces are square, and its depth is 6, or 6 for each layer";
    }
    return nullptr;
}

std::uint32_t count_levels(const gx_texel_shape& shape) {
    const std::uint64_t longest =
        std::max({shape.width, shape.height, is_volume(shape) ? shape.depth : 0});
    return std::clamp(shape.levels, 1U, static_cast<std::uint32_t>(std::bit_width(longest)));
}

gx_texel_shape shape_of_level(gx_texel_shape shape, std::uint32_t level) {
    const auto halved = [&](std::uint64_t size) {
        return size == 0 ? 0 : std::max<std::uint64_t>(size >> level, 1);
    };
    shape.width = halved(shape.width);
    shape.height = halved(shape.height);
    shape.depth = is_volume(shape) ? halved(shape.depth) : shape.depth;
    shape.levels = 1;
    return shape;
}

/// Without the padding that the device adds, which it does not tell.
std::uint64_t bytes_of(const gx_texel_shape& shape) {
    std::uint64_t texels = 0;
    for (std::uint32_t level = 0; level < shape.levels; ++level) {
        const gx_texel_shape part = shape_of_level(shape, level);
        texels += part.width * std::max<std::uint64_t>(part.height, 1) *
                  std::max<std::uint64_t>(part.depth, 1);
    }
    return texels * texel_size(shape);
}

unsigned driver_flags(const gx_texel_shape& shape) {
    return ((shape.flags & GX_ARRAY_LAYERED) != 0 ? CUDA_ARRAY3D_LAYERED : 0U) |
           ((shape.flags & GX_ARRAY_CUBE) != 0 ? CUDA_ARRAY3D_CUBEMAP : 0U);
}

} // namespace

CUarray_format texel_format(const gx_texel_shape& shape) {
    const auto found = std::ranges::find(texel_formats, shape.type, &TexelFormat::type);
    if (found == texel_formats.end()) {
        fail(Status::argument, "Texels cannot be of ", transfer::host_type(shape.type).layout.name,
             ". Use an 8, 16 or 32-bit integer, half or float.");
    }
    if (shape.channels != 1 && shape.channels != 2 && shape.channels != 4) {
        fail(Status::argument, "Texels cannot have ", shape.channels, " channels. Use 1, 2 or 4.");
    }
    return found->format;
}

std::uint64_t texel_size(const gx_texel_shape& shape) {
    return transfer::size_of(static_cast<reflect::Number>(shape.type)) * shape.channels;
}

Array::Array(std::shared_ptr<Context> context, const gx_texel_shape& shape)
    : context_(std::move(context)), shape_(shape) {
    const std::string action =
        concat("create an array of ", shape.width, " x ", shape.height, " x ", shape.depth);
    if (const char* flaw = flaw_of(shape)) {
        fail(Status::argument, "Could not ", action, ": ", flaw, ".");
    }
    shape_.levels = count_levels(shape);
    CUDA_ARRAY3D_DESCRIPTOR descriptor{
        shape.width,         shape.height,   shape.depth,
        texel_format(shape), shape.channels, driver_flags(shape) | CUDA_ARRAY3D_SURFACE_LDST};
    const driver::Current current(context_->driver());
    const auto create = [&] { return allocate(descriptor); };
    CUresult result = context_->allocator()->with_room(create);
    if (result == CUDA_ERROR_INVALID_VALUE) {
        // An array that is too large for a surface may still serve a texture.
        descriptor.Flags = driver_flags(shape);
        result = context_->allocator()->with_room(create);
    }
    if (result != CUDA_SUCCESS) {
        context_->driver().raise(result, action, " It may be larger than the device allows.");
    }
    native_ = mipmap_ ? find_level(0) : owned_.get();
    context_->driver().count(driver::Counter::memory_bytes, bytes_of(shape_));
}

Array::Array(std::shared_ptr<const Array> whole, std::uint32_t level)
    : context_(whole->context_), shape_(shape_of_level(whole->shape_, level)),
      native_(whole->find_level(level)), whole_(std::move(whole)) {}

std::shared_ptr<Array> Array::level_of(std::shared_ptr<Array> whole, std::uint32_t level) {
    if (level >= whole->shape_.levels) {
        fail(Status::argument, "The array has no level ", level, ": its last is ",
             whole->shape_.levels - 1, ".");
    }
    return whole->mipmap_ ? std::make_shared<Array>(std::move(whole), level) : whole;
}

CUresult Array::allocate(const CUDA_ARRAY3D_DESCRIPTOR& descriptor) {
    if (shape_.levels > 1) {
        CUmipmappedArray mipmap = nullptr;
        const CUresult result =
            context_->api().MipmappedArrayCreate(&mipmap, &descriptor, shape_.levels);
        if (result == CUDA_SUCCESS) {
            mipmap_ = {context_->driver(), mipmap};
        }
        return result;
    }
    CUarray array = nullptr;
    const CUresult result = context_->api().Array3DCreate(&array, &descriptor);
    if (result == CUDA_SUCCESS) {
        owned_ = {context_->driver(), array};
    }
    return result;
}

CUarray Array::find_level(std::uint32_t level) const {
    const driver::Current current(context_->driver());
    CUarray array = nullptr;
    context_->driver().check(context_->api().MipmappedArrayGetLevel(&array, mipmap(), level),
                             "find level ", level, " of an array");
    return array;
}

Array::Array(std::shared_ptr<Context> context, CUarray mapped, std::shared_ptr<const Lease> lease)
    : context_(std::move(context)), native_(mapped), lease_(std::move(lease)) {
    const driver::Current current(context_->driver());
    CUDA_ARRAY3D_DESCRIPTOR descriptor{};
    context_->driver().check(context_->api().Array3DGetDescriptor(&descriptor, mapped),
                             "read the texture's format");
    const auto found = std::ranges::find(texel_formats, descriptor.Format, &TexelFormat::format);
    if (found == texel_formats.end()) {
        fail(Status::unsupported, "The OpenGL texture's format is not one of 8, 16 or 32-bit "
                                  "integers, half or float. Use one such as GL_RGBA8.");
    }
    shape_ = {.type = found->type,
              .channels = descriptor.NumChannels,
              .width = descriptor.Width,
              .height = descriptor.Height,
              .depth = descriptor.Depth,
              .levels = 1};
}

Array::~Array() {
    if (owned_ || mipmap_) {
        context_->driver().counters().subtract(driver::Counter::memory_bytes, bytes_of(shape_));
        context_->device().releases().release(std::pair(std::move(owned_), std::move(mipmap_)));
    }
}

void Array::require_usable() const {
    if (!is_usable()) {
        fail(Status::state, "The array is of an OpenGL texture that has been unmapped. Map the "
                            "texture again, and use the new array.");
    }
}

} // namespace gx::core
