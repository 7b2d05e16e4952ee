#include "cpu/isa/mipmap.hpp"

#include "cpu/isa/floats.hpp"
#include "cpu/machine/warp.hpp"

namespace gx::cpu {
namespace {
namespace mipmap {

/// A level of detail is a fixed-point number with this many parts.
constexpr u32 one = 256;

u32 choose_level(const LevelChoice& choice, bool is_biased, float detail) {
    const float bias = is_biased ? std::floor(choice.bias * one) / one : 0;
    const float wanted = (std::isnan(detail) ? 0 : detail) + bias;
    const float bounded = wanted > choice.least ? std::min(wanted, choice.most) : choice.least;
    const auto level = static_cast<u32>(bounded * one);
    return choice.blends ? level : (level + one / 2) / one * one;
}

} // namespace mipmap
} // namespace

void sample_levels(const Texture& texture, Lookup lookup,
                   const std::array<const u32*, 3>& coordinates, const u32* details,
                   Texels& texels) {
    using mipmap::one;
    std::array<u32, warp_size> chosen{};
    u32 used_levels = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        chosen[lane] = mipmap::choose_level(texture.level_choice, lookup.is_biased,
                                            from_word<float>(details[lane]));
        used_levels |= (chosen[lane] % one != 0 ? 3U : 1U) << chosen[lane] / one;
    }
    // In rising order, so that a lane that blends has its finer texel when the coarser one comes.
    for (const u32 level : Lanes(used_levels)) {
        Texels found{};
        sample(texture.levels[level], lookup, coordinates, found);
        for (u32 channel = 0; channel < texels.size(); ++channel) {
            for (u32 lane = 0; lane < warp_size; ++lane) {
                u32& result = texels[channel][lane];
                const float share = static_cast<float>(chosen[lane] % one) / one;
                if (chosen[lane] / one == level) {
                    result = found[channel][lane];
                } else if (chosen[lane] / one + 1 == level && share != 0) {
                    result = to_word((1 - share) * from_word<float>(result) +
                                     share * from_word<float>(found[channel][lane]));
                }
            }
        }
    }
}

float detail_of_step(const Image& image, const std::array<float, 3>& step) {
    float square = 0;
    for (u32 axis = 0; axis < image.geometry.dimensions; ++axis) {
        const float texels = step[axis] * static_cast<float>(image.size[axis]);
        square += texels * texels;
    }
    return std::log2(square) / 2;
}

} // namespace gx::cpu
