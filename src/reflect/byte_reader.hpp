#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <string_view>

namespace gx::reflect {

/// Reads little-endian data that may be damaged. Throws Status::compile rather than pass its end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes, std::uint64_t position = 0) : bytes_(bytes) {
        skip(position);
    }

    std::uint64_t position() const { return position_; }
    std::uint64_t remaining() const { return bytes_.size() - position_; }
    bool at_end() const { return remaining() == 0; }

    std::string_view take(std::uint64_t count) {
        if (count > remaining()) {
            fail(Status::compile, "it ends early: ", ByteSize{count}, " expected at offset ",
                 position_, ", and ", remaining(), " left");
        }
        position_ += count;
        return bytes_.substr(position_ - count, count);
    }

    void skip(std::uint64_t count) { take(count); }

    std::uint8_t u8() { return static_cast<std::uint8_t>(number(1)); }
    std::uint16_t u16() { return static_cast<std::uint16_t>(number(2)); }
    std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
    std::uint64_t u64() { return number(8); }

    /// Text up to a NUL, which is passed over.
    std::string_view c_string() {
        const std::string_view rest = bytes_.substr(position_);
        const std::string_view text = take(rest.substr(0, rest.find('\0')).size());
        skip(1);
        return text;
    }

private:
    std::uint64_t number(unsigned size) {
        std::uint64_t value = 0;
        unsigned shift = 0;
        for (const char byte : take(size)) {
            value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
            shift += 8;
        }
        return value;
    }

    std::string_view bytes_;
    std::uint64_t position_ = 0;
};

} // namespace gx::reflect
