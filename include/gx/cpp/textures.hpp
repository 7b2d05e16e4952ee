#pragma once

#include "gx/cpp/regions.hpp"

namespace gx {

enum class AddressMode : std::uint32_t {
    clamp = GX_ADDRESS_CLAMP,
    wrap = GX_ADDRESS_WRAP,
    mirror = GX_ADDRESS_MIRROR,
    border = GX_ADDRESS_BORDER,
};

/// For an array that has every level that its size allows.
inline constexpr std::uint32_t all_levels = UINT32_MAX;

/// How a texture is read.
struct Sampler {
    bool linear_filter = false;
    bool normalized_coordinates = false;
    bool normalized_read = false; ///< 8 and 16-bit integers read as floats up to 1.
    std::array<AddressMode, 3> address_modes{};
    std::array<float, 4> border_color{};
    bool blend_levels = false; ///< Blends a mipmap's two nearest levels.
    float level_bias = 0;
    float min_level = 0;
    float max_level = 0; ///< 0 means the last.

    gx_sampler raw() const noexcept {
        gx_sampler sampler{};
        sampler.struct_size = sizeof sampler;
        sampler.flags = (linear_filter ? GX_TEXTURE_LINEAR_FILTER : 0) |
                        (normalized_coordinates ? GX_TEXTURE_NORMALIZED_COORDINATES : 0) |
                        (normalized_read ? GX_TEXTURE_NORMALIZED_READ : 0) |
                        (blend_levels ? GX_TEXTURE_BLEND_LEVELS : 0);
        std::ranges::transform(address_modes, sampler.address_modes,
                               [](AddressMode mode) { return static_cast<std::uint32_t>(mode); });
        std::ranges::copy(border_color, sampler.border_color);
        sampler.level_bias = level_bias;
        sampler.min_level = min_level;
        sampler.max_level = max_level;
        return sampler;
    }
};

/// An argument for a cudaTextureObject_t.
class Texture : public Owner<gx_texture> {
public:
    explicit Texture(gx_texture texture) noexcept : Owner(texture, gx_texture_release) {}

    std::uint64_t native() const {
        return detail::ask<std::uint64_t>(gx_texture_get_native, handle());
    }
};

/// An argument for a cudaSurfaceObject_t.
class Surface : public Owner<gx_surface> {
public:
    explicit Surface(gx_surface surface) noexcept : Owner(surface, gx_surface_release) {}

    std::uint64_t native() const {
        return detail::ask<std::uint64_t>(gx_surface_get_native, handle());
    }
};

namespace detail {

/// A texel is a number, or 2 or 4 of them in a std::array or a vector such as float4.
template <class Texel>
gx_texel_shape texel_shape(std::uint64_t width, std::uint64_t height, std::uint64_t depth) {
    gx_texel_shape shape = {sizeof shape, GX_TYPE_UNKNOWN, 0, 0, width, height, depth, 0, 0};
    if constexpr (Vector<Texel>) {
        shape.type = type_of<decltype(Texel::x)>();
        shape.channels = count_components<Texel>();
    } else {
        shape.type = type_of<typename Flat<Texel>::Element>();
        shape.channels = std::max<std::uint32_t>(Flat<Texel>::length, 1);
    }
    return shape;
}

} // namespace detail

/// A CUDA array: texels in the layout that suits the texture units. Layers and a cube's faces
/// are its slices. Copies and surfaces reach level 0 of a mipmap, and textures all its levels.
template <class Texel>
class Array : public Owner<gx_array>, public detail::Rows<Array<Texel>, Texel> {
public:
    Array(detail::SharedContext context, gx_array array)
        : Owner(array, gx_array_release), context_(std::move(context)),
          shape_(detail::ask<gx_texel_shape>(gx_array_get_shape, array)) {
        const gx_texel_shape wanted = detail::texel_shape<Texel>(0, 0, 0);
        if (shape_.type != wanted.type || shape_.channels != wanted.channels) {
            constexpr std::array names = {"int8_t",   "uint8_t",      "int16_t", "uint16_t",
                                          "int32_t",  "uint32_t",     "int64_t", "uint64_t",
                                          "gx::Half", "gx::BFloat16", "float"};
            throw Error(GX_ERROR_MISMATCH, "The array's texels have " +
                                               std::to_string(shape_.channels) + " channels of " +
                                               names.at(shape_.type - GX_TYPE_INT8) + ", which " +
                                               detail::type_name<Texel>("the type given") +
                                               " does not. Name one that has.");
        }
    }

    gx_context context() const noexcept { return context_.get(); }

    Extent extent() const noexcept {
        return {shape_.width, std::max<std::uint64_t>(shape_.height, 1),
                std::max<std::uint64_t>(shape_.depth, 1)};
    }

    std::uint32_t levels() const noexcept { return shape_.levels; }

    /// One level of a mipmap, which keeps the whole alive.
    Array level(std::uint32_t index) const {
        return {context_, detail::ask<gx_array>(gx_array_get_level, handle(), index)};
    }

    /// For the C ABI.
    gx_buffer raw() const {
        gx_buffer buffer = detail::shaped_buffer_of<Texel>(extent());
        buffer.context = context();
        buffer.array = handle();
        return buffer;
    }

    Place<Texel> place() const noexcept {
        gx_place place{};
        place.array = handle();
        return Place<Texel>(place);
    }

    Texture texture(const Sampler& sampler = {}) const {
        const gx_sampler raw = sampler.raw();
        return Texture(detail::ask<gx_texture>(gx_texture_create, handle(), &raw));
    }

    Surface surface() const {
        return Surface(detail::ask<gx_surface>(gx_surface_create, handle()));
    }

private:
    detail::SharedContext context_;
    gx_texel_shape shape_;
};

} // namespace gx
