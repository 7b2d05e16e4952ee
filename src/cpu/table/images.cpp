#include "base/half.hpp"
#include "cpu/runtime/image.hpp"
#include "cpu/table/entry.hpp"

#include <algorithm>
#include <span>

namespace gx::cpu {
namespace {
namespace images {

u32 channel_size_of(CUarray_format format) {
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8: return 1;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF: return 2;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT: return 4;
    default:
        refuse(CUDA_ERROR_NOT_SUPPORTED, "The CPU device lacks array format ", int{format}, ".");
    }
}

Image make_image(CUarray_format format, unsigned channels, const Box& size, const Extent& largest) {
    require(channels == 1 || channels == 2 || channels == 4, "A texel has 1, 2 or 4 channels.");
    if (size.empty() || size.width > largest[0] || size.height > largest[1] ||
        size.depth > largest[2]) {
        refuse(CUDA_ERROR_INVALID_VALUE, "The size must be between (1, 1, 1) and ",
               to_text(largest), ".");
    }
    require(size.width * size.height * size.depth <= limits::texels,
            "An image on the CPU device has at most 2^32 texels.");
    Image image{.format = format, .channels = channels, .channel_size = channel_size_of(format)};
    image.size = {static_cast<u32>(size.width), static_cast<u32>(size.height),
                  static_cast<u32>(size.depth)};
    image.place.row_pitch = size.width * image.texel_size();
    image.place.slice_pitch = image.place.row_pitch * size.height;
    return image;
}

Geometry geometry_of(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
    if ((shape.Flags & ~(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_SURFACE_LDST |
                         CUDA_ARRAY3D_TEXTURE_GATHER)) != 0) {
        refuse(CUDA_ERROR_NOT_SUPPORTED, "The CPU device has no depth or sparse arrays.");
    }
    const bool is_layered = (shape.Flags & CUDA_ARRAY3D_LAYERED) != 0;
    const bool is_cube = (shape.Flags & CUDA_ARRAY3D_CUBEMAP) != 0;
    const bool is_volume = shape.Depth != 0 && !is_layered && !is_cube;
    require(is_layered ? shape.Depth != 0 : !is_volume || shape.Height != 0,
            "The array has a depth but no height, or layers but no depth.");
    const bool has_whole_cubes =
        is_layered ? shape.Depth % cube_faces == 0 : shape.Depth == cube_faces;
    require(!is_cube || (shape.Width == shape.Height && has_whole_cubes),
            "A cube has six square faces.");
    return {static_cast<u8>(is_volume ? 3 : shape.Height != 0 ? 2 : 1), is_layered, is_cube};
}

void create_array(CUarray* out, const CUDA_ARRAY3D_DESCRIPTOR* request) {
    const int device = healthy_context()->device();
    const CUDA_ARRAY3D_DESCRIPTOR& shape = given(request);
    const Geometry geometry = geometry_of(shape);
    const Extent largest =
        geometry.dimensions == 3
            ? Extent{limits::texture_3d, limits::texture_3d, limits::texture_3d}
            : Extent{limits::texture_width, limits::texture_height, limits::texture_layers};
    const auto array = std::make_shared<Array>();
    array->descriptor = shape;
    array->image = make_image(
        shape.Format, shape.NumChannels,
        {shape.Width, std::max<u64>(shape.Height, 1), std::max<u64>(shape.Depth, 1)}, largest);
    array->image.geometry = geometry;
    Placement& place = array->image.place;
    place.allocation = allocate({.kind = MemoryKind::array,
                                 .device = device,
                                 .size = place.slice_pitch * array->image.size[2],
                                 .starts_unset = current_context()->checking().has(Check::unset)});
    place.address = place.allocation->address;
    publish(out, device, array);
}

void create_mipmap(CUmipmappedArray* out, const CUDA_ARRAY3D_DESCRIPTOR* request, unsigned levels) {
    const int device = healthy_context()->device();
    CUDA_ARRAY3D_DESCRIPTOR shape = given(request);
    const std::array sides = {&shape.Width, &shape.Height, &shape.Depth};
    const auto mipmap = std::make_shared<MipmappedArray>();
    for (bool can_halve = true; can_halve && mipmap->levels.size() < std::max(levels, 1U);) {
        create_array(&mipmap->levels.emplace_back(), &shape);
        can_halve = false;
        for (std::size_t* side : std::span(sides).first(geometry_of(shape).dimensions)) {
            can_halve = can_halve || *side > 1;
            *side = std::max<std::size_t>(*side / 2, 1);
        }
    }
    publish(out, device, mipmap);
}

void get_level(CUarray* out, CUmipmappedArray handle, unsigned level) {
    const std::shared_ptr<MipmappedArray> mipmap = object_of<MipmappedArray>(handle);
    require(level < mipmap->levels.size(), "There is no such level.");
    given(out) = mipmap->levels[level];
}

void describe_array(CUDA_ARRAY3D_DESCRIPTOR* out, CUarray handle) {
    given(out) = object_of<Array>(handle)->descriptor;
}

template <class Object, class Handle>
void destroy_array(Handle handle) {
    current_context()->wait();
    destroy<Object>(handle);
}

Image over_memory(Image image, CUdeviceptr address) {
    require(address % limits::texture_alignment == 0, "The address is not aligned to 512 bytes.");
    image.place.address = address;
    image.place.on_device({u64{image.size[0]} * image.texel_size(), image.size[1]});
    return image;
}

Image image_of(const CUDA_RESOURCE_DESC& resource) {
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
        return object_of<Array>(resource.res.array.hArray)->image;
    }
    if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
        const auto mipmap = object_of<MipmappedArray>(resource.res.mipmap.hMipmappedArray);
        return object_of<Array>(mipmap->levels.front())->image;
    }
    if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
        const auto& linear = resource.res.linear;
        const u64 texel_size =
            u64{channel_size_of(linear.format)} * std::max(linear.numChannels, 1U);
        return over_memory(make_image(linear.format, linear.numChannels,
                                      {linear.sizeInBytes / texel_size},
                                      {limits::texture_linear_width, 1, 1}),
                           linear.devPtr);
    }
    require(resource.resType == CU_RESOURCE_TYPE_PITCH2D, "The resource's type is invalid.");
    const auto& pitched = resource.res.pitch2D;
    require(pitched.pitchInBytes % limits::texture_pitch_alignment == 0 &&
                pitched.pitchInBytes <= limits::texture_pitch,
            "The pitch is too large, or not a multiple of 32 bytes.");
    Image image = make_image(pitched.format, pitched.numChannels, {pitched.width, pitched.height},
                             {limits::texture_width, limits::texture_height, 1});
    image.geometry.dimensions = 2;
    image.place.row_pitch = pitched.pitchInBytes;
    require(pitched.pitchInBytes / image.texel_size() * pitched.height <= limits::texels,
            "An image on the CPU device has at most 2^32 texels, with its padding.");
    return over_memory(image, pitched.devPtr);
}

u32 as_stored(const Texture& texture, float colour) {
    const CUarray_format format = texture.image.format;
    if (texture.reads_integers || format == CU_AD_FORMAT_FLOAT) {
        return std::bit_cast<u32>(colour);
    }
    if (format == CU_AD_FORMAT_HALF) {
        const Float16 nearest = Float16::from(colour);
        return nearest.bits - (std::fabs(nearest.value()) > std::fabs(colour) ? 1 : 0);
    }
    const bool is_signed =
        format == CU_AD_FORMAT_SIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT16;
    const u32 highest = (1U << (8 * texture.image.channel_size - (is_signed ? 1 : 0))) - 1;
    const float bounded =
        std::isnan(colour) ? 0 : std::clamp(colour, is_signed ? -1.0F : 0.0F, 1.0F);
    return static_cast<u32>(std::lrint(bounded * static_cast<float>(highest)));
}

void add_levels(Texture& texture, const MipmappedArray& mipmap, const CUDA_TEXTURE_DESC& sampling) {
    texture.normalised_coordinates = true;
    std::vector<Texture> levels;
    for (CUarray level : mipmap.levels) {
        levels.emplace_back(texture).image = object_of<Array>(level)->image;
    }
    const auto within = [last = static_cast<float>(levels.size() - 1)](float level) {
        return level > 0 ? std::min(level, last) : 0;
    };
    texture.levels = std::move(levels);
    texture.level_choice = {sampling.mipmapLevelBias, within(sampling.minMipmapLevelClamp),
                            within(sampling.maxMipmapLevelClamp),
                            sampling.mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR};
}

void create_texture(CUtexObject* out, const CUDA_RESOURCE_DESC* resource,
                    const CUDA_TEXTURE_DESC* request, const CUDA_RESOURCE_VIEW_DESC* view) {
    const int device = healthy_context()->device();
    const CUDA_TEXTURE_DESC& sampling = given(request);
    if (view != nullptr || (sampling.flags & CU_TRSF_SRGB) != 0) {
        refuse(CUDA_ERROR_NOT_SUPPORTED, "The CPU device has no resource views or sRGB textures.");
    }
    const auto texture = std::make_shared<Texture>();
    const Image& image = texture->image = image_of(given(resource));
    const bool is_float = image.format == CU_AD_FORMAT_FLOAT || image.format == CU_AD_FORMAT_HALF;
    texture->reads_integers =
        !is_float && (image.channel_size == 4 || (sampling.flags & CU_TRSF_READ_AS_INTEGER) != 0);
    texture->is_linear_memory = resource->resType == CU_RESOURCE_TYPE_LINEAR;
    if (!texture->is_linear_memory) {
        texture->filters = sampling.filterMode == CU_TR_FILTER_MODE_LINEAR;
        texture->normalised_coordinates = (sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
        std::ranges::transform(sampling.borderColor, texture->border.begin(),
                               [&](float colour) { return as_stored(*texture, colour); });
        std::ranges::copy(sampling.addressMode, texture->address_modes.begin());
    }
    if (resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
        add_levels(*texture, *object_of<MipmappedArray>(resource->res.mipmap.hMipmappedArray),
                   sampling);
    }
    require(!texture->reads_integers || (!texture->filters && !texture->level_choice.blends),
            "A texture read as integers cannot be filtered.");
    publish(out, device, texture);
}

void create_surface(CUsurfObject* out, const CUDA_RESOURCE_DESC* resource) {
    const int device = healthy_context()->device();
    require(given(resource).resType == CU_RESOURCE_TYPE_ARRAY, "A surface needs an array.");
    const std::shared_ptr<Array> array = object_of<Array>(resource->res.array.hArray);
    require((array->descriptor.Flags & CUDA_ARRAY3D_SURFACE_LDST) != 0,
            "The array was not made for use as a surface.");
    publish(out, device, std::make_shared<Surface>(Surface{array->image}));
}

} // namespace images
} // namespace

void add_image_entries(driver::Api& api) {
    using namespace images;
    api.Array3DCreate = entry<create_array>;
    api.Array3DGetDescriptor = entry<describe_array>;
    api.ArrayDestroy = entry<destroy_array<Array, CUarray>>;
    api.MipmappedArrayCreate = entry<create_mipmap>;
    api.MipmappedArrayGetLevel = entry<get_level>;
    api.MipmappedArrayDestroy = entry<destroy_array<MipmappedArray, CUmipmappedArray>>;
    api.TexObjectCreate = entry<create_texture>;
    api.TexObjectDestroy = entry<destroy<Texture, CUtexObject>>;
    api.SurfObjectCreate = entry<create_surface>;
    api.SurfObjectDestroy = entry<destroy<Surface, CUsurfObject>>;
}

} // namespace gx::cpu
