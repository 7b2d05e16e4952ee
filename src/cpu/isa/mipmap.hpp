#pragma once

#include "cpu/isa/sampler.hpp"

namespace gx::cpu {

/// Samples a mipmap, as `sample` does one level, at each lane's level of detail.
void sample_levels(const Texture& texture, Lookup lookup,
                   const std::array<const u32*, 3>& coordinates, const u32* details,
                   Texels& texels);

/// The level of detail at which a step of the normalised coordinates is one texel long.
float detail_of_step(const Image& image, const std::array<float, 3>& step);

} // namespace gx::cpu
