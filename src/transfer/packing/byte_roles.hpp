#pragma once

#include "reflect/type.hpp"

// Comparing two types by what each of their bytes is, however they nest their numbers.

namespace gx::transfer {

/// Whether each number of the kernel's has one of its own type at its place on the host. A type
/// that is opaque but for its parts counts as bytes of any meaning.
bool have_same_numbers(const reflect::Type& host, const reflect::Type& device);

/// The same, looking into such types too. Integers may stand for bit-fields, and an array of
/// bytes for anything.
bool have_same_parts(const reflect::Type& host, const reflect::Type& device);

} // namespace gx::transfer
