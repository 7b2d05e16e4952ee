#pragma once

#include "ptx/syntax.hpp"
#include "reflect/type.hpp"

#include <string>
#include <vector>

namespace gx::reflect {

/// Tells a reference from other variables. Its first value is a 64-bit 0 where the object goes,
/// this mark, and a byte for each field of ImageReference from `is_surface` to `is_normalized`.
constexpr std::uint64_t image_reference_mark = 0x3146455247414D49;

/// The values of cudaTextureType* and cudaSurfaceType*.
enum class ImageShape : std::uint8_t {
    line = 0x01,
    plane = 0x02,
    volume = 0x03,
    cube = 0x0C,
    layered_line = 0xF1,
    layered_plane = 0xF2,
    layered_cube = 0xFC,
};

/// A variable such as `texture<float, 2> image;`, which is bound by name.
struct ImageReference {
    std::string symbol;
    std::string name;
    bool is_surface = false;
    ImageShape shape = ImageShape::line;
    Number number = Number::none; ///< Of a texture's channels.
    std::uint8_t channels = 0;
    bool is_normalized = false;       ///< Whether integers are read as floats.
    std::vector<std::string> kernels; ///< The symbols of those that use it.
};

/// `outline` is `ptx`, parsed without its bodies.
std::vector<ImageReference> find_image_references(const ptx::Module& outline, std::string_view ptx);

/// Moves `part` into `whole`. References of one symbol are one.
void merge(std::vector<ImageReference>& whole, std::vector<ImageReference> part);

} // namespace gx::reflect
