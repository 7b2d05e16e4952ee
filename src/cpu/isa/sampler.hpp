#pragma once

#include "cpu/runtime/image.hpp"

namespace gx::cpu {

/// What an instruction asks of a texture.
struct Lookup {
    Geometry geometry;
    bool by_index = false;    ///< Whether the coordinates are integers.
    s8 gathered_channel = -1; ///< For tld4, which returns this channel of four texels.
    bool is_biased = false; ///< Whether it has a level of detail, which alone gets a mipmap's bias.
    std::array<u8, 2> padding{}; ///< Makes it the size of an op's immediate.
};

/// Four channels for each lane.
using Texels = std::array<std::array<u32, warp_size>, 4>;

/// Samples one level at each lane's x, y, and z or layer. Any bits are safe as coordinates.
/// Channels that the texture lacks are left alone.
void sample(const Texture& texture, Lookup lookup, const std::array<const u32*, 3>& coordinates,
            Texels& texels);

/// Where the texel nearest to each lane's coordinates lies, from the image's start. -1 stands for
/// the border.
std::array<s64, warp_size> nearest_texels(const Texture& texture, Lookup lookup,
                                          const std::array<const u32*, 3>& coordinates);

} // namespace gx::cpu
