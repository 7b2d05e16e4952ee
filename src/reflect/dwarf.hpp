#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gx::reflect::dwarf {

/// The DW_TAG_* values that describe kernels and their types.
enum class Tag : std::uint64_t {
    array_type = 0x01,
    class_type = 0x02,
    enumeration_type = 0x04,
    formal_parameter = 0x05,
    member = 0x0D,
    pointer_type = 0x0F,
    reference_type = 0x10,
    structure_type = 0x13,
    subroutine_type = 0x15,
    alias = 0x16, ///< DW_TAG_typedef
    union_type = 0x17,
    inheritance = 0x1C,
    subrange_type = 0x21,
    base_type = 0x24,
    const_type = 0x26,
    enumerator = 0x28,
    subprogram = 0x2E,
    variable = 0x34,
    volatile_type = 0x35,
    restrict_type = 0x37,
    rvalue_reference_type = 0x42,
};

/// A debugging information entry, with the attributes that reflection uses.
struct Entry {
    std::uint64_t position = 0;
    Tag tag{};
    std::string_view name;
    std::string_view linkage_name;
    std::uint64_t size = 0;
    std::uint64_t encoding = 0;
    std::uint64_t count = 0;             ///< A subrange's.
    std::int64_t value = 0;              ///< An enumerator's.
    std::optional<std::uint64_t> offset; ///< A member's, unless it is static.
    std::uint64_t bit_count = 0;         ///< A bit-field's.
    std::uint64_t bits_above = 0;        ///< Those of its `size` bytes above it; may be negative.
    const Entry* type = nullptr;         ///< Null for void.
    std::vector<const Entry*> children;
};

/// Every entry of a .debug_info section in DWARF 2 to 4. Entries point at each other and into
/// `info`, so the result may be moved but not copied. Throws Status::compile for damaged data.
std::vector<Entry> read_entries(std::string_view abbreviations, std::string_view info);

} // namespace gx::reflect::dwarf
