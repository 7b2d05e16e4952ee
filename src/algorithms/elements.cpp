#include "algorithms/elements.hpp"

#include "transfer/packing/host_types.hpp"

#include <array>

namespace gx::algorithms {

Number number_of(gx_type type) {
    switch (type) {
    case GX_TYPE_BOOL: return Number::uint8;
    case GX_TYPE_CHAR: return Number::int8;
    case GX_TYPE_POINTER: return Number::uint64;
    default: return transfer::host_type(type).layout.number;
    }
}

bool is_signed_integer(Number number) {
    return number == Number::int8 || number == Number::int16 || number == Number::int32 ||
           number == Number::int64;
}

std::string_view short_name(Number number) {
    constexpr std::array names = {"i8",  "u8",  "i16", "u16",  "i32", "u32",
                                  "i64", "u64", "f16", "bf16", "f32", "f64"};
    return names.at(static_cast<std::size_t>(number) - GX_TYPE_INT8);
}

std::string_view unsigned_name(Number number) {
    const auto next = static_cast<Number>(static_cast<std::uint8_t>(number) + 1);
    return short_name(is_signed_integer(number) ? next : number);
}

std::uint64_t alignment_of(gx_type type) {
    const transfer::HostType& described = transfer::host_type(type);
    if (number_of(type) != Number::none) {
        return described.layout.size;
    }
    std::uint64_t alignment = 1;
    for (const gx_field& field : described.fields) {
        const std::uint64_t needed = alignment_of(field.type);
        if (field.offset % needed != 0 || described.layout.size % needed != 0) {
            return 1;
        }
        alignment = std::max(alignment, needed);
    }
    return alignment;
}

std::vector<Leaf> leaves_of(gx_type type) {
    if (const Number number = number_of(type); number != Number::none) {
        return {{number, 0}};
    }
    const transfer::HostType& described = transfer::host_type(type);
    if (std::ranges::any_of(reflect::members_of(described.layout), &reflect::Member::is_overlaid)) {
        return {};
    }
    std::vector<Leaf> leaves;
    for (const gx_field& field : described.fields) {
        const std::vector<Leaf> inner = leaves_of(field.type);
        if (inner.empty()) {
            return {};
        }
        const std::uint64_t size = transfer::host_type(field.type).layout.size;
        for (std::uint64_t index = 0; index < std::max(field.length, 1U); ++index) {
            for (const Leaf& leaf : inner) {
                leaves.push_back({leaf.number, field.offset + index * size + leaf.offset});
            }
        }
    }
    return leaves;
}

Number sole_number_of(gx_type type) {
    const std::vector<Leaf> leaves = leaves_of(type);
    const Number first = leaves.empty() ? Number::none : leaves.front().number;
    const bool is_filled_by_it =
        first != Number::none &&
        std::ranges::count(leaves, first, &Leaf::number) == std::ssize(leaves) &&
        leaves.size() * transfer::size_of(first) == transfer::host_type(type).layout.size;
    return is_filled_by_it ? first : Number::none;
}

} // namespace gx::algorithms
