#pragma once

#include "reflect/type.hpp"

#include <cstddef>
#include <string>

namespace gx::transfer {

using reflect::Number;

constexpr bool is_float(Number number) {
    return number >= Number::float16;
}

constexpr bool is_integer(Number number) {
    return number >= Number::character && number <= Number::uint64;
}

std::size_t size_of(Number number);

/// Writes the number at `from` as a `to_type`, unless more than floating-point rounding would be
/// lost. Returns whether it did. Neither address needs to be aligned.
bool convert_number(Number to_type, void* to, Number from_type, const void* from);

/// "2.5", for messages.
std::string number_text(Number type, const void* from);

} // namespace gx::transfer
