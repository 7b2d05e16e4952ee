#include "transfer/packing/packer.hpp"

#include "base/small_buffer.hpp"
#include "transfer/packing/host_types.hpp"

#include <algorithm>

namespace gx::transfer {
namespace {

using reflect::Member;

/// A plain struct's fields as values, so that they can be matched one by one.
std::vector<gx_value> fields_of(const gx_value& plain) {
    std::vector<gx_value> fields;
    auto* const start = static_cast<std::byte*>(const_cast<void*>(bytes_of(plain)));
    for (const gx_field& field : host_type(plain.type).fields) {
        const bool is_array = field.length != 0;
        fields.push_back(
            {.kind = static_cast<std::uint32_t>(is_array ? GX_VALUE_ARRAY : GX_VALUE_PLAIN),
             .type = field.type,
             .data = start + field.offset,
             .count = is_array ? field.length : 1,
             .name = field.name,
             .flags = plain.data != nullptr ? 0U : GX_VALUE_READ_ONLY});
    }
    return fields;
}

std::string field_text(const gx_value& field) {
    const char* const name = field.name != nullptr ? field.name : "";
    const std::string type =
        field.kind == GX_VALUE_PLAIN ? host_type(field.type).layout.name : value_text(field);
    return concat(type, *name != '\0' ? " " : "", name, ';');
}

std::string both_layouts(const gx_value& given, std::span<const gx_value> fields,
                         const Type& wanted) {
    std::string text = "{";
    for (const gx_value& field : fields) {
        text += ' ' + field_text(field);
    }
    text = given.kind == GX_VALUE_PLAIN ? layout_text(host_type(given.type).layout) : text + " }";
    return concat("\n  given:  ", text, "\n  kernel: ", layout_text(wanted));
}

bool are_named(std::span<const gx_value> fields) {
    return std::ranges::all_of(fields, [](const gx_value& field) { return field.name != nullptr; });
}

/// The index of the field called `name`, or the number of fields. `guess` is tried first.
std::size_t index_of_field(std::span<const Member> fields, std::string_view name,
                           std::size_t guess) {
    if (guess < fields.size() && fields[guess].name == name) {
        return guess;
    }
    auto found = std::ranges::find(fields, name, &Member::name);
    if (found == fields.end()) {
        found = std::ranges::find_if(
            fields, [&](const Member& field) { return is_same_name(field.name, name); });
    }
    return static_cast<std::size_t>(found - fields.begin());
}

/// With no names to go by, a number of another size or kind means that fields are out of order.
bool is_plausible_at(const gx_value& field, const Type& type) {
    const bool holds_numbers = (field.kind == GX_VALUE_PLAIN || field.kind == GX_VALUE_ARRAY) &&
                               field.type != GX_TYPE_UNKNOWN && field.type < GX_TYPE_POINTER;
    const Type& wanted = innermost(type);
    if (!holds_numbers || wanted.kind != Kind::number) {
        return true;
    }
    const auto given = static_cast<Number>(field.type);
    return size_of(given) == wanted.size && is_float(given) == is_float(wanted.number);
}

bool is_length(const Member& field) {
    return field.type->kind == Kind::number && is_integer(field.type->number);
}

/// Whether a struct is just a pointer and a length, in either order.
bool is_span(const Type& type) {
    const auto is_pointer = [](const Member& field) { return field.type->kind == Kind::pointer; };
    return type.fields.size() == 2 && std::ranges::any_of(type.fields, is_pointer) &&
           std::ranges::any_of(type.fields, is_length);
}

} // namespace

void Packer::place_record(const Item& item, const Type& type, Location location) {
    if (item.value.kind == GX_VALUE_PLAIN) {
        place_plain_struct(item, type, location);
    } else if (item.value.kind == GX_VALUE_RECORD && are_named(item.parts())) {
        place_by_name(item, item.parts(), type, location);
    } else if (item.value.kind == GX_VALUE_RECORD) {
        place_by_position(item, item.parts(), type, location);
    } else if (is_span(type)) {
        place_span(item, type, location);
    } else {
        refuse_kind(item, type, "Pass a struct with the same fields.");
    }
}

void Packer::place_plain_struct(const Item& item, const Type& type, Location location) {
    const Type& given = host_type(item.value.type).layout;
    if (matches_.are_same(given, type)) {
        return place_bytes(item, type, location);
    }
    if (given.kind == Kind::number || given.kind == Kind::pointer) {
        refuse_kind(item, type, "Pass a struct, and check the order of the arguments.");
    }
    if (given.kind == Kind::opaque || type.kind != Kind::record) {
        refuse(item, "does not have the kernel's layout. Give both the same fields and padding.",
               both_layouts(item.value, {}, type));
    }
    const std::vector<gx_value> fields = fields_of(item.value);
    if (are_named(fields)) {
        place_by_name(item, fields, type, location);
    } else {
        place_by_position(item, fields, type, location);
    }
}

void Packer::place_span(const Item& item, const Type& type, Location location) {
    const bool length_is_first = is_length(type.fields[0]);
    const Member& length = type.fields[length_is_first ? 0 : 1];
    const Member& pointer = type.fields[length_is_first ? 1 : 0];
    place_pointer(item, *pointer.type, location + pointer.offset);

    const gx_value& value = item.value;
    gx_value count = {.kind = GX_VALUE_PLAIN,
                      .type = GX_TYPE_UINT64,
                      .bits = value.kind == GX_VALUE_NULL ? 0 : value.count};
    const Type* const element = pointer.type->element;
    if (value.kind != GX_VALUE_LIST && element != nullptr && element->size != 0 &&
        count.bits != 0) {
        count.bits = size_of(value) / element->size;
    }
    place(item.child(count, length.name, 0), *length.type, location + length.offset);
}

void Packer::place_by_name(const Item& item, std::span<const gx_value> fields, const Type& type,
                           Location location) {
    SmallBuffer<std::uint8_t, 64> marks(type.fields.size());
    const std::span<std::uint8_t> is_filled = marks.items();
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::size_t index = index_of_field(type.fields, fields[i].name, i);
        if (index == type.fields.size() || is_filled[index] != 0) {
            const Item extra = item.child(fields[i], fields[i].name, i);
            validate(extra);
            refuse(extra, "has no counterpart in the kernel's ", type.name,
                   ". Fields match by name, whatever their case.",
                   both_layouts(item.value, fields, type));
        }
        is_filled[index] = 1;
        const Member& field = type.fields[index];
        place(item.child(fields[i], field.name, index), *field.type, location + field.offset);
    }
    if (fields.size() != type.fields.size()) {
        const auto missing = std::ranges::find(is_filled, 0) - is_filled.begin();
        refuse(item, "has no field for the kernel's '", type.fields[missing].name, "'. Add it.",
               both_layouts(item.value, fields, type));
    }
}

void Packer::place_by_position(const Item& item, std::span<const gx_value> fields, const Type& type,
                               Location location) {
    if (fields.size() != type.fields.size()) {
        refuse(item, "has ", fields.size(), " fields, but the kernel's ", type.name, " has ",
               type.fields.size(), ". Give both the same fields in the same order.",
               both_layouts(item.value, fields, type));
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const Member& field = type.fields[i];
        const Item part = item.child(fields[i], field.name, i);
        if (!is_plausible_at(fields[i], *field.type)) {
            refuse(part, "is of type ", host_type(fields[i].type).layout.name,
                   ", but the kernel's field is ", field.type->name,
                   ". Give both the same fields in the same order.",
                   both_layouts(item.value, fields, type));
        }
        place(part, *field.type, location + field.offset);
    }
}

void Packer::place_inline_array(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    if (value.kind == GX_VALUE_PLAIN) {
        return place_plain_struct(item, type, location);
    }
    if (value.kind != GX_VALUE_ARRAY && value.kind != GX_VALUE_LIST) {
        refuse_kind(item, type, "Pass an array of that length.");
    }
    const Type& last = innermost(type);
    if (value.kind == GX_VALUE_ARRAY && size_of(value) == type.size &&
        (value.type == GX_TYPE_UNKNOWN || matches_.are_same(host_type(value.type).layout, last))) {
        return place_bytes(item, type, location);
    }
    if (value.count != type.length) {
        refuse(item, "has ", value.count, " elements, but the kernel takes ", type.name,
               ". Pass exactly that many.");
    }
    place_elements(item, *type.element, location);
}

void Packer::place_elements(const Item& item, const Type& element, Location location) {
    const gx_value& value = item.value;
    if (value.kind == GX_VALUE_LIST) {
        for (std::uint64_t i = 0; i < value.count; ++i) {
            place(item.child(item.parts()[i], {}, i), element, location + i * element.size);
        }
        return;
    }
    const std::uint64_t step = host_type(value.type).layout.size;
    gx_value one = {.kind = GX_VALUE_PLAIN, .type = value.type, .count = 1};
    for (std::uint64_t i = 0; i < value.count; ++i) {
        one.data = static_cast<std::byte*>(value.data) + i * step;
        place(item.child(one, {}, i), element, location + i * element.size);
    }
}

} // namespace gx::transfer
