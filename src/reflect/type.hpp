#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gx::reflect {

/// The values of GX_TYPE_*, for the types that are numbers.
enum class Number : std::uint8_t {
    none = 0,
    boolean = 1,
    character = 2, ///< Plain char, which says nothing about sign.
    int8 = 3,
    uint8 = 4,
    int16 = 5,
    uint16 = 6,
    int32 = 7,
    uint32 = 8,
    int64 = 9,
    uint64 = 10,
    float16 = 11,  ///< __half, though CUDA declares it as a struct.
    bfloat16 = 12, ///< __nv_bfloat16, likewise.
    float32 = 13,
    float64 = 14,
};

/// 0 for Number::none.
constexpr std::uint64_t size_of(Number number) {
    switch (number) {
    case Number::boolean:
    case Number::character:
    case Number::int8:
    case Number::uint8: return 1;
    case Number::int16:
    case Number::uint16:
    case Number::float16:
    case Number::bfloat16: return 2;
    case Number::int32:
    case Number::uint32:
    case Number::float32: return 4;
    case Number::int64:
    case Number::uint64:
    case Number::float64: return 8;
    default: return 0;
    }
}

/// The values of GX_LAYOUT_*.
enum class Kind : std::uint8_t {
    /// Only `size` is known, and not even that if it is 0: void, a function, an incomplete struct,
    /// __int128, a by-value struct in PTX, a cubin's parameter. A union and a struct with
    /// bit-fields are opaque too, but for their `parts`.
    opaque = 0,
    number = 1,  ///< An enum is its underlying number under its own name.
    pointer = 2, ///< A reference too.
    array = 3,
    record = 4,
    texture = 5, ///< cudaTextureObject_t or CUtexObject.
    surface = 6, ///< cudaSurfaceObject_t or CUsurfObject.
    /// PTX's integer of `size` bytes: its sign is unknown, and at 8 bytes it may be a pointer.
    bits = 7,
};

struct Type;

/// A struct's field, or a kernel's parameter.
struct Member {
    std::string name; ///< Empty if unknown.
    std::uint64_t offset = 0;
    const Type* type = nullptr;

    // Only a type's `parts` have these.
    std::uint8_t first_bit = 0; ///< Within the byte at `offset`, counted from its lowest.
    std::uint8_t bit_count = 0; ///< 0 unless it is a bit-field.
    bool is_overlaid = false;   ///< It shares its place with another member.
};

struct Enumerator {
    std::string name;
    std::int64_t value = 0;
};

/// A type as it lies in memory. Types point at each other, in cycles only through pointers.
struct Type {
    Kind kind = Kind::opaque;
    Number number = Number::none;
    std::string name; ///< As C++ spells it, without top-level const: "size_t", "const float*".
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;   ///< The least that it can be, where the true one is unknown.
    const Type* element = nullptr; ///< What a pointer points to, or an array holds.
    bool element_is_const = false; ///< Whether a pointer is to const.
    std::uint64_t length = 0;      ///< An array's number of elements.
    std::vector<Member> fields;    ///< A record's, by offset, with its base classes' spliced in.

    /// The members as declared, where `fields` cannot give them all: some are bit-fields, or lie in
    /// a union. Those of anonymous members are spliced in. Otherwise it is empty.
    std::vector<Member> parts;

    bool is_enum = false;
    std::vector<Enumerator> enumerators;
};

/// What a struct or a union is made of, as far as that is known.
inline const std::vector<Member>& members_of(const Type& type) {
    return type.parts.empty() ? type.fields : type.parts;
}

/// The bits that a member takes, from the start of its owner.
struct BitRange {
    std::uint64_t begin;
    std::uint64_t end;

    bool overlaps(BitRange other) const { return begin < other.end && other.begin < end; }
};

inline BitRange bits_of(const Member& member) {
    const std::uint64_t begin = member.offset * 8 + member.first_bit;
    return {begin, begin + (member.bit_count != 0 ? member.bit_count : member.type->size * 8)};
}

/// Sets each member's `is_overlaid`. Returns whether any is.
bool mark_overlaid(std::vector<Member>& members);

} // namespace gx::reflect
