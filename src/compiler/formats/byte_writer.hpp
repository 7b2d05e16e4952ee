#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace gx::compiler {

/// Writes what reflect::ByteReader reads.
struct ByteWriter {
    std::string bytes;

    void u8(std::uint64_t value) { number(value, 1); }
    void u32(std::uint64_t value) { number(value, 4); }
    void u64(std::uint64_t value) { number(value, 8); }

    /// Its length in 32 bits, then its bytes.
    void text(std::string_view value) {
        u32(value.size());
        bytes += value;
    }

private:
    void number(std::uint64_t value, unsigned size) {
        if (size < 8 && value >> (8 * size) != 0) {
            fail(Status::unsupported, "The number ", value, " is too large for a module file.");
        }
        for (unsigned index = 0; index < size; ++index) {
            bytes += static_cast<char>(value >> (8 * index));
        }
    }
};

} // namespace gx::compiler
