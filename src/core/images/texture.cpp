#include "core/images/texture.hpp"

#include "base/arithmetic.hpp"
#include "core/device/address_check.hpp"

#include <cmath>
#include <cstring>

namespace gx::core {
namespace {

CUaddress_mode address_mode(std::uint32_t mode) {
    constexpr std::array modes = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_WRAP,
                                  CU_TR_ADDRESS_MODE_MIRROR, CU_TR_ADDRESS_MODE_BORDER};
    if (mode >= modes.size()) {
        fail(Status::argument, "The address mode ", mode, " is not a GX_ADDRESS_ value.");
    }
    return modes[mode];
}

void describe_levels(const gx_sampler& sampler, std::uint32_t levels,
                     CUDA_TEXTURE_DESC& description) {
    if ((sampler.flags & GX_TEXTURE_NORMALIZED_COORDINATES) == 0) {
        fail(Status::argument, "A mipmap's levels differ in size, so its texture needs normalised "
                               "coordinates. Turn those on, or make the texture from one level.");
    }
    const auto last = static_cast<float>(levels - 1);
    const float most = sampler.max_level != 0 ? sampler.max_level : last;
    const bool is_in_range = sampler.min_level >= 0 && sampler.min_level <= std::min(most, last);
    if (!std::isfinite(sampler.level_bias) || !is_in_range) {
        fail(Status::argument, "The sampler asks for levels ", sampler.min_level, " to ", most,
             " with a bias of ", sampler.level_bias, ", and the array has levels 0 to ", last, ".");
    }
    const bool blends = (sampler.flags & GX_TEXTURE_BLEND_LEVELS) != 0;
    description.mipmapFilterMode = blends ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    description.mipmapLevelBias = sampler.level_bias;
    description.minMipmapLevelClamp = sampler.min_level;
    description.maxMipmapLevelClamp = std::min(most, last);
}

CUDA_TEXTURE_DESC describe_sampler(gx_sampler sampler, const gx_texel_shape& shape) {
    constexpr std::uint32_t known_flags = GX_TEXTURE_LINEAR_FILTER |
                                          GX_TEXTURE_NORMALIZED_COORDINATES |
                                          GX_TEXTURE_NORMALIZED_READ | GX_TEXTURE_BLEND_LEVELS;
    if ((sampler.flags & ~known_flags) != 0) {
        fail(Status::argument, "The sampler's flags, ", Hex{sampler.flags}, ", are not all known.");
    }
    if ((shape.flags & GX_ARRAY_CUBE) != 0) {
        sampler.flags |= GX_TEXTURE_NORMALIZED_COORDINATES;
    }
    const gx_type type = shape.type;
    const bool is_filtered = (sampler.flags & GX_TEXTURE_LINEAR_FILTER) != 0;
    const bool is_normalized = (sampler.flags & GX_TEXTURE_NORMALIZED_COORDINATES) != 0;
    const bool reads_fractions = (sampler.flags & GX_TEXTURE_NORMALIZED_READ) != 0;
    const bool reads_integers = type < GX_TYPE_FLOAT16 && !reads_fractions;
    if (reads_fractions && type > GX_TYPE_UINT16) {
        fail(Status::argument, "Only texels of 8 and 16-bit integers can be read normalised.");
    }
    if ((is_filtered || (sampler.flags & GX_TEXTURE_BLEND_LEVELS) != 0) && reads_integers) {
        fail(Status::argument, "Linear filtering gives floats, so integer texels need a "
                               "normalised read too.");
    }

    CUDA_TEXTURE_DESC description{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        description.addressMode[axis] = address_mode(sampler.address_modes[axis]);
    }
    description.filterMode = is_filtered ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    description.flags = (is_normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
                        (reads_integers ? CU_TRSF_READ_AS_INTEGER : 0U);
    std::ranges::copy(sampler.border_color, description.borderColor);
    if (shape.levels > 1) {
        describe_levels(sampler, shape.levels, description);
    }
    return description;
}

void require_texture_alignment(const Context& context, std::uint64_t value,
                               CUdevice_attribute attribute, std::string_view what) {
    const auto alignment = static_cast<std::uint64_t>(context.driver().attribute(attribute));
    if (alignment != 0 && value % alignment != 0) {
        fail(Status::argument, "A texture's ", what, " must be a multiple of ", alignment,
             " bytes. Use the whole of a buffer, and a pitched one for 2D.");
    }
}

} // namespace

std::string SampledObject::write(const reflect::Type& type, std::byte* to,
                                 KeepAlive& /*keep_alive*/) {
    using reflect::Kind;
    const bool may_be_one =
        type.size == sizeof native_ && (type.kind == Kind::bits || type.kind == Kind::opaque ||
                                        type.number == reflect::Number::uint64);
    if (type.kind != kind_ && !may_be_one) {
        return concat(kind_ == Kind::texture ? "is a texture" : "is a surface",
                      ", but the kernel takes ", type.name, ". Check the order of the arguments.");
    }
    std::memcpy(to, &native_, sizeof native_);
    return "";
}

CUDA_RESOURCE_DESC SampledObject::rest_on(std::shared_ptr<Array> array) {
    array->require_usable();
    CUDA_RESOURCE_DESC source{};
    source.resType = CU_RESOURCE_TYPE_ARRAY;
    source.res.array.hArray = array->native();
    shape_ = array->shape();
    source_.add(std::move(array));
    return source;
}

Texture::Texture(const std::shared_ptr<Array>& array, const gx_sampler& sampler)
    : SampledObject(array->context(), reflect::Kind::texture) {
    CUDA_RESOURCE_DESC source = rest_on(array);
    if (array->mipmap() != nullptr) {
        source.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        source.res.mipmap.hMipmappedArray = array->mipmap();
    }
    create(source, array->shape(), sampler);
}

Texture::Texture(std::shared_ptr<Context> context, CUdeviceptr address, std::uint64_t pitch,
                 const gx_texel_shape& shape, const gx_sampler& sampler)
    : SampledObject(std::move(context), reflect::Kind::texture) {
    const CUarray_format format = texel_format(shape);
    const std::uint64_t row_bytes = multiply_sizes(shape.width, texel_size(shape));
    if (shape.width == 0 || shape.depth != 0 || shape.flags != 0 || shape.levels > 1) {
        fail(Status::argument, "A texture over memory is 1D or 2D, and not empty. For 3D, layers, "
                               "cubes or levels, copy the texels into an array.");
    }
    CUDA_RESOURCE_DESC source{};
    std::uint64_t bytes = row_bytes;
    if (shape.height == 0) {
        if ((sampler.flags & (GX_TEXTURE_LINEAR_FILTER | GX_TEXTURE_NORMALIZED_COORDINATES)) != 0) {
            fail(Status::argument, "A 1D texture over memory is read by index, with tex1Dfetch. "
                                   "To filter or normalise coordinates, use an array.");
        }
        source.resType = CU_RESOURCE_TYPE_LINEAR;
        source.res.linear = {address, format, shape.channels, row_bytes};
    } else {
        pitch = pitch != 0 ? pitch : row_bytes;
        if (pitch < row_bytes) {
            fail(Status::argument, "The texture's rows are ", pitch, " bytes apart, but ",
                 row_bytes, " bytes long.");
        }
        require_texture_alignment(*context_, pitch, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT,
                                  "pitch");
        bytes = add_sizes(multiply_sizes(shape.height - 1, pitch), row_bytes);
        source.resType = CU_RESOURCE_TYPE_PITCH2D;
        source.res.pitch2D = {address, format, shape.channels, shape.width, shape.height, pitch};
    }
    require_range(context_->device(), address, bytes, source_, "The texture's memory");
    require_texture_alignment(*context_, address, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, "address");
    create(source, shape, sampler);
}

void Texture::create(const CUDA_RESOURCE_DESC& source, const gx_texel_shape& shape,
                     const gx_sampler& sampler) {
    const CUDA_TEXTURE_DESC description = describe_sampler(sampler, shape);
    shape_ = shape;
    is_normalized_ = (sampler.flags & GX_TEXTURE_NORMALIZED_READ) != 0;
    const driver::Current current(context_->driver());
    context_->driver().check(
        context_->api().TexObjectCreate(&native_, &source, &description, nullptr),
        "create a texture");
    owned_ = {context_->driver(), native_};
}

Surface::Surface(const std::shared_ptr<Array>& array)
    : SampledObject(array->context(), reflect::Kind::surface) {
    const CUDA_RESOURCE_DESC source = rest_on(array);
    const driver::Current current(context_->driver());
    context_->driver().check(context_->api().SurfObjectCreate(&native_, &source),
                             "create a surface");
    owned_ = {context_->driver(), native_};
}

} // namespace gx::core
