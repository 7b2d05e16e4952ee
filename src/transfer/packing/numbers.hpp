#pragma once

#include "reflect/type.hpp"

#include <cstddef>
#include <string>

namespace gx::transfer {

using reflect::Number;
using reflect::size_of;

constexpr bool is_float(Number number) {
    return number >= Number::float16;
}

constexpr bool is_integer(Number number) {
    return number >= Number::character && number <= Number::uint64;
}

/// Whether the host's number is the kernel's. Plain char has no sign to differ in, nor has an enum,
/// for which each language and compiler chooses its own.
bool is_same_number(Number host, Number device, bool is_enum);

/// Writes the number at `from` as a `to_type`, unless more than floating-point rounding would be
/// lost. Returns whether it did. Neither address needs to be aligned.
bool convert_number(Number to_type, void* to, Number from_type, const void* from);

/// Where a bit-field lies from its first byte, and how it is read.
struct BitField {
    std::uint8_t first = 0;
    std::uint8_t count = 0; ///< 0 for what is no bit-field.
    bool is_signed = false;

    static BitField of(const reflect::Member& member);

    /// The type of what load() gives.
    Number number() const noexcept { return is_signed ? Number::int64 : Number::uint64; }

    std::uint64_t load(const std::byte* from) const noexcept;

    /// As convert_number. The bits around it are left alone.
    bool store(std::byte* to, Number from_type, const void* from) const;
};

/// "2.5", for messages.
std::string number_text(Number type, const void* from);

} // namespace gx::transfer
