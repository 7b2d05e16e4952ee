#include "compiler/formats/release.hpp"

#include "base/text.hpp"

#include <charconv>

namespace gx::compiler {
namespace {

/// PTX has this in its first comment, and a cubin of CUDA 13 in a note.
int release_in_banner(std::string_view bytes) {
    constexpr std::string_view banner = "Cuda compilation tools, release ";
    const std::size_t place = bytes.find(banner);
    if (place == bytes.npos) {
        return 0;
    }
    const char* const end = bytes.data() + bytes.size();
    std::uint8_t major = 0;
    std::uint8_t minor = 0;
    const char* const dot = std::from_chars(bytes.data() + place + banner.size(), end, major).ptr;
    if (dot != end) {
        std::from_chars(dot + 1, end, minor);
    }
    return major * 1000 + minor * 10;
}

/// Until CUDA 13, a cubin's ELF version is its release: 129 for 12.9.
int release_in_elf_header(std::string_view bytes) {
    constexpr std::size_t version_offset = 20;
    const int version =
        bytes.size() > version_offset ? static_cast<unsigned char>(bytes[version_offset]) : 0;
    return version > 1 ? version / 10 * 1000 + version % 10 * 10 : 0;
}

} // namespace

int release_of(const Image& image) {
    const int release = release_in_banner(image.bytes);
    return release == 0 && image.kind == ImageKind::cubin ? release_in_elf_header(image.bytes)
                                                          : release;
}

std::string release_name(int release) {
    return concat(release / 1000, '.', release % 1000 / 10);
}

} // namespace gx::compiler
