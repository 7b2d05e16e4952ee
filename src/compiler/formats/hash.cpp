#include "compiler/formats/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gx::compiler {
namespace {

std::string wide_hash(std::string_view bytes) {
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
    return {std::begin(hash.digest), std::end(hash.digest)};
}

} // namespace

std::uint64_t checksum(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

void Digest::add(std::string_view part) {
    part_hashes_ += wide_hash(part);
}

std::string Digest::text() const {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const char byte : wide_hash(part_hashes_)) {
        text += digits[static_cast<unsigned char>(byte) >> 4];
        text += digits[byte & 0xF];
    }
    return text;
}

} // namespace gx::compiler
