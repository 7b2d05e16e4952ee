#include "cpu/isa/sampler.hpp"

#include "cpu/isa/floats.hpp"

#include <algorithm>
#include <cstring>

// Each step is a loop over all lanes, so that it is vectorised. The fixed-point positions, the
// weights and the roundings are those measured on an H100.

namespace gx::cpu {
namespace {
namespace sampler {

template <class T>
using PerLane = std::array<T, warp_size>;

/// Positions and weights are fixed-point numbers with this many parts.
constexpr s32 one = 256;

constexpr s32 border = -1;

/// The texels on either side of each lane's position along an axis.
struct Axis {
    std::array<PerLane<s32>, 2> index;
    PerLane<s32> fraction;
};

using Axes = std::array<Axis, 3>;

/// With `between`, position 0 is the first texel's centre rather than its edge.
void to_fixed_point(const Texture& texture, bool repeats, u32 size, bool between,
                    const u32* coordinates, PerLane<s32>& positions) {
    // A normalised coordinate keeps only so many bits, which are more for a large texture.
    const int kept_bits = size <= 8192 ? 21 : size <= 65536 ? 22 : 23;
    const auto steps = static_cast<float>(1 << (texture.normalised_coordinates ? kept_bits : 9));
    const double scale = (texture.normalised_coordinates ? size : 1.0) * one / steps;
    const float period = repeats ? 2 * steps : 0;
    const float limit = texture.normalised_coordinates ? 4 * steps : 0x1p30F;
    const double bias = between ? 0.5 - one / 2.0 : 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const float given = flushed(from_word<float>(coordinates[lane]));
        const float counted = std::floor(given * steps);
        const float huge = counted < 0x1p100F ? counted : 0x1p100F;
        const float finite = std::isnan(given) ? 0 : std::max(huge, -0x1p100F);
        const float reduced = finite - period * std::floor(finite * (0.5F / steps));
        const double position = std::min(std::max(reduced, -limit), limit) * scale + bias;
        positions[lane] = static_cast<s32>(std::floor(position));
    }
}

void apply_address_mode(CUaddress_mode mode, s32 size, PerLane<s32>& indices) {
    if (mode == CU_TR_ADDRESS_MODE_BORDER) {
        for (s32& index : indices) {
            index = static_cast<u32>(index) < static_cast<u32>(size) ? index : border;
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
    const bool can_repeat = texture.normalised_coordinates && !lookup.by_index;
    return can_repeat || mode == CU_TR_ADDRESS_MODE_BORDER ? mode : CU_TR_ADDRESS_MODE_CLAMP;
}

void locate_on_axis(const Texture& texture, Lookup lookup, u32 axis, bool between,
                    const u32* coordinates, Axis& result) {
    const auto size = static_cast<s32>(texture.image.size[axis]);
    if (axis >= lookup.geometry.dimensions) {
        for (u32 lane = 0; lane < warp_size; ++lane) {
            result.index[0][lane] =
                std::min(static_cast<s32>(coordinates[lane] & 0xFFFF), size - 1);
            result.fraction[lane] = 0;
        }
        return;
    }
    const CUaddress_mode mode = address_mode_of(texture, lookup, axis);
    if (lookup.by_index) {
        std::copy_n(coordinates, warp_size, result.index[0].begin());
    } else {
        const bool repeats = mode == CU_TR_ADDRESS_MODE_WRAP || mode == CU_TR_ADDRESS_MODE_MIRROR;
        const bool clamps = mode == CU_TR_ADDRESS_MODE_CLAMP;
        PerLane<s32> positions;
        to_fixed_point(texture, repeats, texture.image.size[axis], between, coordinates, positions);
        for (u32 lane = 0; lane < warp_size; ++lane) {
            result.index[0][lane] = positions[lane] >> 8;
            result.index[1][lane] = (positions[lane] >> 8) + 1;
            const bool is_clamped =
                clamps & (static_cast<u32>(result.index[0][lane]) >= static_cast<u32>(size - 1));
            result.fraction[lane] = is_clamped ? 0 : positions[lane] & (one - 1);
        }
        apply_address_mode(mode, size, result.index[1]);
    }
    apply_address_mode(mode, size, result.index[0]);
}

/// One texel for each lane.
struct Corner {
    /// Bit n of `sides` chooses the texel along axis n.
    Corner(const Image& image, const Axes& axes, u32 sides) {
        const PerLane<s32>& x = axes[0].index[sides & 1];
        const PerLane<s32>& y = axes[1].index[sides >> 1 & 1];
        const PerLane<s32>& z = axes[2].index[sides >> 2 & 1];
        const u32 height = image.size[1];
        const auto pitch = static_cast<u32>(image.place.row_pitch / image.texel_size());
        for (u32 lane = 0; lane < warp_size; ++lane) {
            outside[lane] = x[lane] | y[lane] | z[lane];
            const u32 row = static_cast<u32>(z[lane]) * height + static_cast<u32>(y[lane]);
            texel[lane] = outside[lane] < 0 ? 0 : row * pitch + static_cast<u32>(x[lane]);
        }
    }

    PerLane<u32> texel;
    PerLane<s32> outside; ///< Negative for the border.
};

/// One channel as it is stored, extended to 32 bits. Halves are stored as u16.
template <class Stored>
void fetch(const Texture& texture, const Corner& corner, u32 channel, PerLane<u32>& values) {
    const auto* const first =
        reinterpret_cast<const Stored*>(texture.image.place.address) + channel;
    const std::size_t channels = texture.image.channels;
    GX_INDEPENDENT_LANES
    for (u32 lane = 0; lane < warp_size; ++lane) {
        values[lane] = to_word(first[corner.texel[lane] * channels]);
    }
    const u32 colour = texture.border[channel];
    for (u32 lane = 0; lane < warp_size; ++lane) {
        values[lane] = corner.outside[lane] < 0 ? colour : values[lane];
    }
}

// Each kind of channel says what it is as a number, what a read of one texel gives, and what a
// weighted sum of numbers gives.

struct Singles {
    using Stored = u32;

    static float number(u32 stored) { return flushed(from_word<float>(stored)); }
    static u32 alone(u32 stored) { return stored; }
    static u32 blended(float sum) { return to_word(canonical(flushed(sum))); }
};

struct Halves {
    using Stored = u16;

    static float number(u32 stored) { return half_value(static_cast<u16>(stored)); }
    static u32 alone(u32 stored) { return to_word(number(stored)); }

    static u32 blended(float sum) {
        constexpr u32 extra_bits = 0x1FFF;
        return std::isnan(sum) ? to_word(canonical(sum)) : (to_word(sum) + 0x1000) & ~extra_bits;
    }
};

template <class T>
struct Normalised {
    using Stored = T;

    static float number(u32 stored) { return static_cast<float>(static_cast<s32>(stored)); }

    static u32 alone(u32 stored) {
        return to_word(std::max(number(stored) / std::numeric_limits<T>::max(), -1.0F));
    }

    /// The result has 16 bits, whatever the texels have.
    static u32 blended(float sum) {
        const auto total = static_cast<s32>(sum * one);
        s32 result = (total + one / 2) >> 8;
        if constexpr (std::is_same_v<T, u8>) {
            result += total;
        } else if constexpr (std::is_same_v<T, s8>) {
            result = total + ((total + 64 + (total >> 12) * 16) >> 7);
        }
        using Wide = std::conditional_t<std::is_signed_v<T>, s16, u16>;
        return Normalised<Wide>::alone(static_cast<u32>(result));
    }
};

/// The weights of the four corners of one slice, which add up to exactly its share.
void weigh_slice(const Axes& axes, bool is_far, std::array<PerLane<s32>, 4>& weights) {
    const auto times = [](s32 a, s32 b) { return (a * b + one / 2) >> 8; };
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const s32 share = is_far ? axes[2].fraction[lane] : one - axes[2].fraction[lane];
        const s32 right = times(axes[0].fraction[lane], share);
        const s32 left = share - right;
        weights[0][lane] = times(left, one - axes[1].fraction[lane]);
        weights[3][lane] = times(right, axes[1].fraction[lane]);
        weights[1][lane] = right - weights[3][lane];
        weights[2][lane] = left - weights[0][lane];
    }
}

template <class Channel>
void filter(const Texture& texture, u32 dimensions, const Axes& axes, Texels& texels) {
    std::array<PerLane<float>, 4> sums;
    for (u32 channel = 0; channel < texture.image.channels; ++channel) {
        sums[channel].fill(-0.0F);
    }
    std::array<PerLane<s32>, 4> weights;
    for (u32 sides = 0; sides < 1U << dimensions; ++sides) {
        if (sides % 4 == 0) {
            weigh_slice(axes, sides != 0, weights);
        }
        const Corner corner(texture.image, axes, sides);
        for (u32 channel = 0; channel < texture.image.channels; ++channel) {
            PerLane<u32> values;
            fetch<typename Channel::Stored>(texture, corner, channel, values);
            for (u32 lane = 0; lane < warp_size; ++lane) {
                // A texel of no weight adds nothing, even if it is infinite.
                const s32 weight = weights[sides % 4][lane];
                const float sum = sums[channel][lane];
                const float more =
                    sum + static_cast<float>(weight) / one * Channel::number(values[lane]);
                sums[channel][lane] = weight == 0 ? sum : more;
            }
        }
    }
    for (u32 channel = 0; channel < texture.image.channels; ++channel) {
        std::ranges::transform(sums[channel], texels[channel].begin(), Channel::blended);
    }
}

template <class Channel>
void read_corner(const Texture& texture, const Corner& corner, u32 channel, bool gathers,
                 PerLane<u32>& values) {
    fetch<typename Channel::Stored>(texture, corner, channel, values);
    if (texture.reads_integers) {
        return;
    }
    if (gathers && sizeof(typename Channel::Stored) == 1) {
        for (u32& value : values) {
            value = Channel::blended(Channel::number(value));
        }
    } else {
        std::ranges::transform(values, values.begin(), Channel::alone);
    }
}

template <class Channel>
void read_texels(const Texture& texture, Lookup lookup, const Axes& axes, Texels& texels) {
    const Image& image = texture.image;
    if (lookup.gathered_channel >= 0) {
        static constexpr u32 order[] = {0b10, 0b11, 0b01, 0b00};
        const auto channel = static_cast<u8>(lookup.gathered_channel);
        for (u32 index = 0; index < texels.size() && channel < image.channels; ++index) {
            read_corner<Channel>(texture, Corner(image, axes, order[index]), channel, true,
                                 texels[index]);
        }
    } else if (texture.filters && !lookup.by_index) {
        filter<Channel>(texture, lookup.geometry.dimensions, axes, texels);
    } else {
        const Corner corner(image, axes, 0);
        for (u32 channel = 0; channel < image.channels; ++channel) {
            read_corner<Channel>(texture, corner, channel, false, texels[channel]);
        }
    }
}

void locate(const Texture& texture, Lookup lookup, const std::array<const u32*, 3>& coordinates,
            Axes& axes) {
    const bool between = lookup.gathered_channel >= 0 || texture.filters;
    for (u32 axis = 0; axis < axes.size(); ++axis) {
        locate_on_axis(texture, lookup, axis, between, coordinates[axis], axes[axis]);
    }
}

auto reader_for(CUarray_format format) {
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return accelerated<read_texels<Normalised<u8>>>();
    case CU_AD_FORMAT_SIGNED_INT8: return accelerated<read_texels<Normalised<s8>>>();
    case CU_AD_FORMAT_UNSIGNED_INT16: return accelerated<read_texels<Normalised<u16>>>();
    case CU_AD_FORMAT_SIGNED_INT16: return accelerated<read_texels<Normalised<s16>>>();
    case CU_AD_FORMAT_HALF: return accelerated<read_texels<Halves>>();
    default: return accelerated<read_texels<Singles>>();
    }
}

} // namespace sampler
} // namespace

void sample(const Texture& texture, Lookup lookup, const std::array<const u32*, 3>& coordinates,
            Texels& texels) {
    // The hardware takes a row for an image one texel high, and samples it at y = 0. That shows
    // only where the border lies above it.
    if (lookup.geometry.dimensions == 1 && !lookup.geometry.layered &&
        texture.address_modes[1] == CU_TR_ADDRESS_MODE_BORDER) {
        lookup.geometry.dimensions = 2;
    }
    sampler::Axes axes;
    accelerated<sampler::locate>()(texture, lookup, coordinates, axes);
    sampler::reader_for(texture.image.format)(texture, lookup, axes, texels);
}

std::array<s64, warp_size> nearest_texels(const Texture& texture, Lookup lookup,
                                          const std::array<const u32*, 3>& coordinates) {
    sampler::Axes axes{};
    for (u32 axis = 0; axis < axes.size(); ++axis) {
        sampler::locate_on_axis(texture, lookup, axis, false, coordinates[axis], axes[axis]);
    }
    const sampler::Corner corner(texture.image, axes, 0);
    std::array<s64, warp_size> offsets{};
    for (u32 lane = 0; lane < warp_size; ++lane) {
        offsets[lane] =
            corner.outside[lane] < 0 ? -1 : s64{corner.texel[lane]} * texture.image.texel_size();
    }
    return offsets;
}

} // namespace gx::cpu
