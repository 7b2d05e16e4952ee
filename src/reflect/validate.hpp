#pragma once

#include "reflect/signature.hpp"

namespace gx::reflect {

/// How deep structs and arrays may lie inside each other, by value.
constexpr unsigned max_type_depth = 64;

/// No type is larger, and no parameter ends later, so sums of sizes and offsets cannot overflow.
constexpr std::uint64_t max_type_size = std::uint64_t{1} << 48;

constexpr std::uint64_t max_alignment = std::uint64_t{1} << 31;

/// Whether a part is a possible one for an owner of `size` bytes.
bool lies_within(const Member& part, std::uint64_t size);

/// Throws Status::compile unless all of this holds:
/// - Sizes suit kinds, alignments are powers of two, and only an opaque type has size 0.
/// - Pointers and arrays have elements, and an array's size is its elements'.
/// - Fields and parameters have sizes, are in order and do not overlap, and fields lie inside
///   their record.
/// - Parts lie inside their type, and a bit-field is an integer of at most its type's bits.
/// - Types nest by value at most max_type_depth deep, so every cycle passes through a pointer.
/// - Names are UTF-8 with no NUL.
void validate(const Signatures& signatures);

} // namespace gx::reflect
