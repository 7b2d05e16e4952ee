#pragma once

#include "core/buffers/buffer.hpp"
#include "transfer/packing/numbers.hpp"

// What the algorithms need to know of an element's type.

namespace gx::algorithms {

using reflect::Number;

/// Number::none for a struct. A bool counts as a byte, and an address as an unsigned number.
Number number_of(gx_type type);

bool is_signed_integer(Number number);

/// "i8" to "f64", as the names of the built-in kernels have it.
std::string_view short_name(Number number);

/// The same, for a kernel that serves integers of either sign.
std::string_view unsigned_name(Number number);

/// Where a kernel may load it: 1 for a packed struct.
std::uint64_t alignment_of(gx_type type);

/// One of the numbers that an element is made of.
struct Leaf {
    Number number;
    std::uint64_t offset;
};

/// In the order declared. Empty if the fields of the type, or of any part of it, are unknown.
std::vector<Leaf> leaves_of(gx_type type);

/// The type of a number, or of all the numbers that fill a struct such as float2. Otherwise none.
Number sole_number_of(gx_type type);

} // namespace gx::algorithms
