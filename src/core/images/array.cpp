#include "core/images/array.hpp"

#include "transfer/packing/numbers.hpp"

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

} // namespace

CUarray_format texel_format(const gx_texel_shape& shape) {
    const auto found = std::ranges::find(texel_formats, shape.type, &TexelFormat::type);
    if (found == texel_formats.end()) {
        fail(Status::argument, "Texels cannot have the type ", shape.type,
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
    if (shape.width == 0 || (shape.height == 0 && shape.depth != 0)) {
        fail(Status::argument, "Could not ", action, ": only trailing dimensions may be 0.");
    }
    // The driver would quietly keep only the low 32 bits.
    if (std::max({shape.width, shape.height, shape.depth}) > INT32_MAX) {
        fail(Status::argument, "Could not ", action, ": that is larger than any device allows.");
    }
    CUDA_ARRAY3D_DESCRIPTOR descriptor{shape.width,    shape.height,
                                       shape.depth,    texel_format(shape),
                                       shape.channels, CUDA_ARRAY3D_SURFACE_LDST};
    const driver::Current current(context_->driver());
    CUresult result = context_->api().Array3DCreate(&native_, &descriptor);
    if (result == CUDA_ERROR_INVALID_VALUE) {
        // An array that is too large for a surface may still serve a texture.
        descriptor.Flags = 0;
        result = context_->api().Array3DCreate(&native_, &descriptor);
    } else if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        context_->allocator()->release_unused();
        result = context_->api().Array3DCreate(&native_, &descriptor);
    }
    if (result != CUDA_SUCCESS) {
        context_->driver().raise(result, action, " It may be larger than the device allows.");
    }
    owned_ = {context_->driver(), native_};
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
              .depth = descriptor.Depth};
}

Array::~Array() {
    if (owned_) {
        context_->device().queues().finish();
    }
}

void Array::require_usable() const {
    if (!is_usable()) {
        fail(Status::state, "The array is of an OpenGL texture that has been unmapped. Map the "
                            "texture again, and use the new array.");
    }
}

} // namespace gx::core
