#include "transfer/packing/packer.hpp"

#include "transfer/packing/host_types.hpp"

#include <cstring>

namespace gx::transfer {
namespace {

/// Packing recurses on the caller's stack, which may be small.
constexpr unsigned deepest_value = 200;

constexpr std::uint32_t known_flags = GX_VALUE_READ_ONLY | GX_VALUE_VARIABLE | GX_VALUE_PADDED;

/// Which number a value is, or none.
Number number_of(const gx_value& value) {
    const bool is_number = value.kind == GX_VALUE_PLAIN && value.type <= GX_TYPE_FLOAT64;
    return is_number ? static_cast<Number>(value.type) : Number::none;
}

bool is_pointer_like(const gx_value& value) {
    return value.kind != GX_VALUE_PLAIN || value.type == GX_TYPE_POINTER;
}

std::pair<Number, Number> integers_of_size(std::uint64_t size) {
    switch (size) {
    case 1: return {Number::int8, Number::uint8};
    case 2: return {Number::int16, Number::uint16};
    case 4: return {Number::int32, Number::uint32};
    default: return {Number::int64, Number::uint64};
    }
}

} // namespace

void Packer::pack(std::size_t index, const gx_value& value, const Type& type, Location location) {
    place({.value = value, .field = receiver_.name_of(index), .index = index}, type, location);
}

void Packer::place(const Item& item, const Type& type, Location location) {
    validate(item);
    const bool is_reference =
        item.value.kind == GX_VALUE_HANDLE || item.value.kind == GX_VALUE_DEVICE;
    if (rules_.only_reads && is_reference) {
        return;
    }
    if (item.value.kind == GX_VALUE_HANDLE) {
        return place_handle(item, type, location);
    }
    if (item.value.kind == GX_VALUE_PLAIN && item.value.type == GX_TYPE_UNKNOWN) {
        return place_opaque(item, type, location);
    }
    switch (type.kind) {
    case Kind::number: return place_number(item, type, location);
    case Kind::pointer: return place_pointer(item, type, location);
    case Kind::record: return place_record(item, type, location);
    case Kind::array: return place_inline_array(item, type, location);
    case Kind::bits: return place_bits(item, type, location);
    case Kind::opaque: return place_opaque(item, type, location);
    case Kind::texture:
    case Kind::surface: return place_sampled(item, type, location);
    }
}

void Packer::validate(const Item& item) const {
    const gx_value& value = item.value;
    if (value.kind > GX_VALUE_UNSUPPORTED || (value.flags & ~known_flags) != 0 ||
        value.reserved != 0) {
        refuse(item, "has an unknown kind or flag. Zero each gx_value before filling it in.");
    }
    if (value.kind == GX_VALUE_UNSUPPORTED) {
        refuse(item, "is ", value_text(value),
               ", which cannot go to a kernel. Use numbers, structs, arrays and buffers.");
    }
    const bool has_items = value.kind >= GX_VALUE_ARRAY && value.kind <= GX_VALUE_LIST;
    if (value.data == nullptr &&
        (has_items ? value.count != 0
                   : value.kind == GX_VALUE_PLAIN && size_of(value) > sizeof value.bits)) {
        refuse(item, "has null data.");
    }
    if (item.parent == nullptr) {
        return;
    }
    if (item.closes_cycle()) {
        refuse(item, "leads back to an object that holds it. A cycle cannot be copied: link such "
                     "objects by index.");
    }
    if (item.depth > deepest_value) {
        refuse(item, "lies more than ", deepest_value, " levels deep. Use an array and indices.");
    }
}

void Packer::place_number(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    const bool is_address_sized = is_integer(type.number) && type.size == sizeof(std::uint64_t);
    if (value.kind == GX_VALUE_PLAIN && value.type == GX_TYPE_POINTER && is_address_sized) {
        return place_bytes(item, type, location);
    }
    const Number given = number_of(value);
    if (given == Number::none) {
        refuse_kind(item, type, "Pass a number, and check the order of the arguments.");
    }
    if (rules_.only_reads) {
        require_readable(item, type.number, image_.at(location));
    } else if (!convert_number(type.number, image_.at(location), given, bytes_of(value))) {
        refuse(item, "is ", value_text(value), ", which ", type.name,
               " cannot hold. Convert it yourself, or change the kernel's type.");
    }
    if (is_wanted_back(item, location)) {
        image_.expect_back(location, {static_cast<std::byte*>(value.data), size_of(given)}, given,
                           type.number);
    }
}

void Packer::place_bit_field(const Item& item, const reflect::Member& member, Location location) {
    validate(item);
    const gx_value& value = item.value;
    const Number given = number_of(value);
    if (given == Number::none) {
        refuse_kind(item, *member.type, "Pass a number for a bit-field.");
    }
    const BitField bits = BitField::of(member);
    if (rules_.only_reads) {
        const std::uint64_t number = bits.load(image_.at(location));
        require_readable(item, bits.number(), &number);
    } else if (!bits.store(image_.at(location), given, bytes_of(value))) {
        refuse(item, "is ", value_text(value), ", which the bit-field ", member.type->name, " : ",
               member.bit_count, " cannot hold. Widen it, or pass a number that fits.");
    }
    if (is_wanted_back(item, location)) {
        image_.expect_back(location, bits, {static_cast<std::byte*>(value.data), size_of(given)},
                           given);
    }
}

void Packer::require_readable(const Item& item, Number type, const void* number) const {
    std::uint64_t converted = 0;
    if (item.value.data != nullptr &&
        !convert_number(number_of(item.value), &converted, type, number)) {
        refuse(item, "is of type ", host_type(item.value.type).layout.name,
               ", which cannot hold its ", number_text(type, number),
               ". Read it as the kernel's type.");
    }
}

void Packer::place_bits(const Item& item, const Type& type, Location location) {
    if (type.size == sizeof(std::uint64_t) && is_pointer_like(item.value)) {
        return place_pointer(item, type, location);
    }
    const Number given = number_of(item.value);
    const auto [with_sign, without_sign] = integers_of_size(type.size);
    const void* const from = bytes_of(item.value);
    if (given == Number::none || is_float(given) || type.size != size_of(with_sign) ||
        !(convert_number(with_sign, image_.at(location), given, from) ||
          convert_number(without_sign, image_.at(location), given, from))) {
        refuse(item, "is ", value_text(item.value), ", but the kernel takes an integer of ",
               ByteSize{type.size}, ". Pass one that fits.");
    }
}

void Packer::place_opaque(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    const bool is_plain_struct = value.kind == GX_VALUE_PLAIN && value.type > GX_TYPE_POINTER;
    if (!type.parts.empty() && (is_plain_struct || value.kind == GX_VALUE_RECORD)) {
        return place_record(item, type, location);
    }
    if (type.size == sizeof(std::uint64_t) && is_pointer_like(value)) {
        return place_pointer(item, type, location);
    }
    if (value.kind != GX_VALUE_PLAIN || size_of(value) != type.size) {
        refuse(item, "is ", value_text(value), ", but the kernel takes ", ByteSize{type.size},
               ", and gx cannot convert between the two. Pass a plain value of that size.");
    }
    if (!type.parts.empty() && value.type != GX_TYPE_UNKNOWN) {
        warn_of_doubt(item, match_of(value, type), type);
    }
    place_bytes(item, type, location);
}

void Packer::place_sampled(const Item& item, const Type& type, Location location) {
    if (item.value.kind == GX_VALUE_NULL) {
        return;
    }
    // A plain struct can hold a texture only as its native number.
    const Number given = number_of(item.value);
    const bool is_native = (given == Number::uint64 || given == Number::int64) &&
                           (item.parent != nullptr || !rules_.is_checked);
    if (!is_native) {
        refuse_kind(item, type, type.kind == Kind::texture ? "Pass a texture." : "Pass a surface.");
    }
    place_bytes(item, type, location);
}

void Packer::place_handle(const Item& item, const Type& type, Location location) {
    const std::string problem =
        references_.admit_handle(item.value.bits, type, image_.at(location));
    if (!problem.empty()) {
        refuse(item, problem);
    }
}

/// For a value whose bytes are already the kernel's.
void Packer::place_bytes(const Item& item, const Type& type, Location location) {
    if (!rules_.only_reads) {
        std::memcpy(image_.at(location), bytes_of(item.value), type.size);
        check_pointers_in(item, type, image_.at(location));
    }
    if (is_wanted_back(item, location)) {
        image_.expect_back(location, {static_cast<std::byte*>(item.value.data), type.size});
    }
}

/// For a plain value, or the elements of an array or a buffer.
const Match& Packer::match_of(const gx_value& value, const Type& type) {
    return records_.matches.of(host_type(value.type).layout, type);
}

void Packer::warn_of_doubt(const Item& item, const Match& match, const Type& type) {
    if (!match.doubt.empty()) {
        warn(item, Worry::layout, [&] {
            return concat("is taken byte for byte, but ", match.doubt,
                          ". Give both the same fields, with the same names.",
                          both_layouts(host_type(item.value.type).layout, type));
        });
    }
}

void Packer::warn(const Item& item, Worry worry, FunctionRef<std::string()> problem) {
    if (rules_.is_checked) {
        records_.warnings.report(receiver_, item, worry, [&] {
            return receiver_.message(item.argument(), item.path(), problem());
        });
    }
}

void Packer::refuse_kind(const Item& item, const Type& type, std::string_view cure) const {
    refuse(item, "is ", value_text(item.value), ", but the kernel takes ", type.name, ". ", cure);
}

} // namespace gx::transfer
