#include "cpu/isa/sampler.hpp"

#include "cpu/isa/floats.hpp"

#include <algorithm>
#include <cstring>

// Each step is a loop over all lanes, so that it is vectorised.

namespace gx::cpu {
namespace {
namespace sampler {

template <class T>
using PerLane = std::array<T, warp_size>;

/// Positions are fixed-point numbers with this many parts to a texel.
constexpr s32 one = 256;

/// The two texels on either side of each lane's position along an axis.
struct Axis {
    std::array<PerLane<s32>, 2> index; ///< -1 for the border.
    PerLane<s32> fraction;
};

void to_fixed_point(const Texture& texture, CUaddress_mode mode, u32 size, bool between,
                    const u32* coordinates, PerLane<s32>& position) {
    const bool repeats = mode == CU_TR_ADDRESS_MODE_WRAP || mode == CU_TR_ADDRESS_MODE_MIRROR;
    const float scale = texture.normalised_coordinates ? static_cast<float>(size) : 1;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const float given = from_word<float>(coordinates[lane]);
        const float reduced = given - 2 * std::floor(given / 2);
        const float x = (repeats ? reduced : given) * scale;
        const float bounded = x != x ? 0 : std::min(std::max(x, -4.0F), 0x1p22F);
        const auto doubled = static_cast<s32>(std::floor(bounded * one));
        const auto rounded = static_cast<s32>(std::floor(bounded * one + 0.5F));
        position[lane] = between ? rounded - one / 2 : doubled;
    }
}

void apply_address_mode(CUaddress_mode mode, s32 size, PerLane<s32>& indices) {
    if (mode == CU_TR_ADDRESS_MODE_BORDER) {
        for (s32& index : indices) {
            index = static_cast<u32>(index) < static_cast<u32>(size) ? index : -1;
        }
        return;
    }
    if (mode != CU_TR_ADDRESS_MODE_CLAMP) {
        // Positions have been reduced to two periods, give or take a texel.
        const bool mirrors = mode == CU_TR_ADDRESS_MODE_MIRROR;
        for (s32& index : indices) {
            const s32 in_two = index < 0 ? 2 * size - 1 : index >= 2 * size ? 0 : index;
            index = in_two < size ? in_two : mirrors ? 2 * size - 1 - in_two : in_two - size;
        }
    }
    for (s32& index : indices) {
        index = std::min(std::max(index, 0), size - 1);
    }
}

CUaddress_mode address_mode_of(const Texture& texture, Lookup lookup, u32 axis) {
    const CUaddress_mode mode = texture.address_modes[axis];
    if (texture.is_linear_memory) {
        return CU_TR_ADDRESS_MODE_BORDER;
    }
    if (axis >= lookup.dimensions) {
        return CU_TR_ADDRESS_MODE_CLAMP;
    }
    const bool can_repeat = texture.normalised_coordinates && !lookup.by_index;
    return can_repeat || mode == CU_TR_ADDRESS_MODE_BORDER ? mode : CU_TR_ADDRESS_MODE_CLAMP;
}

void locate_on_axis(const Texture& texture, Lookup lookup, u32 axis, bool between,
                    const u32* coordinates, Axis& result) {
    const CUaddress_mode mode = address_mode_of(texture, lookup, axis);
    const u32 size = texture.image.size[axis];
    if (lookup.by_index || axis >= lookup.dimensions) {
        for (u32 lane = 0; lane < warp_size; ++lane) {
            const u32 given = coordinates[lane];
            result.index[0][lane] =
                static_cast<s32>(axis < lookup.dimensions ? given : given & 0xFFFF);
        }
    } else {
        PerLane<s32> position;
        to_fixed_point(texture, mode, size, between, coordinates, position);
        for (u32 lane = 0; lane < warp_size; ++lane) {
            result.index[0][lane] = position[lane] >> 8;
            result.index[1][lane] = (position[lane] >> 8) + 1;
            result.fraction[lane] = position[lane] & (one - 1);
        }
        apply_address_mode(mode, static_cast<s32>(size), result.index[1]);
    }
    apply_address_mode(mode, static_cast<s32>(size), result.index[0]);
}

/// One texel for each lane.
struct Corner {
    PerLane<u64> offset;
    PerLane<s32> outside; ///< Negative for the border.
};

/// Bit n of `sides` chooses the texel along axis n.
void locate_corner(const Image& image, const std::array<Axis, 3>& axes, u32 sides, Corner& corner) {
    const PerLane<s32>& x = axes[0].index[sides & 1];
    const PerLane<s32>& y = axes[1].index[sides >> 1 & 1];
    const PerLane<s32>& z = axes[2].index[sides >> 2 & 1];
    const u32 texel_size = image.texel_size();
    const auto pitch = static_cast<u32>(image.place.row_pitch);
    for (u32 lane = 0; lane < warp_size; ++lane) {
        corner.outside[lane] = x[lane] | y[lane] | z[lane];
        const auto inside = static_cast<u32>(~(corner.outside[lane] >> 31));
        const u32 row =
            (static_cast<u32>(z[lane]) * image.size[1] + static_cast<u32>(y[lane])) & inside;
        corner.offset[lane] = u64{row} * pitch + (static_cast<u32>(x[lane]) * texel_size & inside);
    }
}

template <class T>
void fetch_raw(const std::byte* base, const Corner& corner, PerLane<u32>& values) {
    for (u32 lane = 0; lane < warp_size; ++lane) {
        T value;
        std::memcpy(&value, base + corner.offset[lane], sizeof value);
        values[lane] = to_word(value);
    }
}

template <class T>
void fetch_integers(const Texture& texture, const std::byte* base, const Corner& corner,
                    PerLane<u32>& values) {
    fetch_raw<T>(base, corner, values);
    if (!texture.reads_integers) {
        for (u32& value : values) {
            const float scaled =
                static_cast<float>(static_cast<s32>(value)) / std::numeric_limits<T>::max();
            value = to_word(std::max(scaled, -1.0F));
        }
    }
}

void fetch(const Texture& texture, const Corner& corner, u32 channel, PerLane<u32>& values) {
    const Image& image = texture.image;
    const std::byte* const base = image.place.row(0, 0) + std::size_t{channel} * image.channel_size;
    switch (image.format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: fetch_integers<u8>(texture, base, corner, values); break;
    case CU_AD_FORMAT_SIGNED_INT8: fetch_integers<s8>(texture, base, corner, values); break;
    case CU_AD_FORMAT_UNSIGNED_INT16: fetch_integers<u16>(texture, base, corner, values); break;
    case CU_AD_FORMAT_SIGNED_INT16: fetch_integers<s16>(texture, base, corner, values); break;
    case CU_AD_FORMAT_HALF:
        fetch_raw<u16>(base, corner, values);
        for (u32& value : values) {
            value = to_word(half_value(static_cast<u16>(value)));
        }
        break;
    default: fetch_raw<u32>(base, corner, values);
    }
    const u32 border = texture.border[channel];
    for (u32 lane = 0; lane < warp_size; ++lane) {
        values[lane] = corner.outside[lane] < 0 ? border : values[lane];
    }
}

void filter(const Texture& texture, u32 dimensions, const std::array<Axis, 3>& axes,
            Texels& texels) {
    std::array<PerLane<float>, 4> sums{};
    for (u32 sides = 0; sides < 1U << dimensions; ++sides) {
        PerLane<float> weights;
        weights.fill(1);
        for (u32 axis = 0; axis < dimensions; ++axis) {
            for (u32 lane = 0; lane < warp_size; ++lane) {
                const s32 fraction = axes[axis].fraction[lane];
                weights[lane] *=
                    static_cast<float>((sides >> axis & 1) != 0 ? fraction : one - fraction) / one;
            }
        }
        Corner corner;
        locate_corner(texture.image, axes, sides, corner);
        for (u32 channel = 0; channel < texture.image.channels; ++channel) {
            PerLane<u32> values;
            fetch(texture, corner, channel, values);
            for (u32 lane = 0; lane < warp_size; ++lane) {
                sums[channel][lane] += weights[lane] * from_word<float>(values[lane]);
            }
        }
    }
    for (u32 channel = 0; channel < texture.image.channels; ++channel) {
        texels[channel] = std::bit_cast<PerLane<u32>>(sums[channel]);
    }
}

void sample_warp(const Texture& texture, Lookup lookup,
                 const std::array<const u32*, 3>& coordinates, Texels& texels) {
    const bool gathers = lookup.gathered_channel >= 0;
    const bool filters = texture.filters && !lookup.by_index;
    std::array<Axis, 3> axes;
    for (u32 axis = 0; axis < axes.size(); ++axis) {
        locate_on_axis(texture, lookup, axis, gathers || filters, coordinates[axis], axes[axis]);
    }
    texels = {};
    Corner corner;
    if (gathers) {
        static constexpr u32 order[] = {0b10, 0b11, 0b01, 0b00};
        const auto channel = static_cast<u8>(lookup.gathered_channel);
        for (u32 index = 0; index < texels.size() && channel < texture.image.channels; ++index) {
            locate_corner(texture.image, axes, order[index], corner);
            fetch(texture, corner, channel, texels[index]);
        }
    } else if (filters) {
        filter(texture, lookup.dimensions, axes, texels);
    } else {
        locate_corner(texture.image, axes, 0, corner);
        for (u32 channel = 0; channel < texture.image.channels; ++channel) {
            fetch(texture, corner, channel, texels[channel]);
        }
    }
}

} // namespace sampler
} // namespace

void sample(const Texture& texture, Lookup lookup, const std::array<const u32*, 3>& coordinates,
            Texels& texels) {
    accelerated<sampler::sample_warp>()(texture, lookup, coordinates, texels);
}

} // namespace gx::cpu
