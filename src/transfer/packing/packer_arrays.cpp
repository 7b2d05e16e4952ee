#include "transfer/packing/packer.hpp"

#include "transfer/packing/host_types.hpp"

#include <algorithm>

namespace gx::transfer {
namespace {

using reflect::Member;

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

/// For an array, a list, a buffer or null, where the kernel takes a struct.
void Packer::place_sequence_as_struct(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    if (is_span(type)) {
        return place_span(item, type, location);
    }
    const bool is_on_host = value.kind == GX_VALUE_ARRAY || value.kind == GX_VALUE_LIST;
    const Member* const inner = wrapped_member(type, {});
    if (is_on_host && inner != nullptr && inner->type->kind != Kind::pointer) {
        return place(item, *inner->type, location);
    }
    const Type* const component = component_of(type);
    if (!is_on_host || component == nullptr) {
        refuse_kind(item, type, "Pass a struct with the same fields.");
    }
    if (value.count != type.fields.size()) {
        refuse(item, "has ", value.count, " elements, but the kernel's ", type.name, " has ",
               type.fields.size(), ". Pass exactly that many.");
    }
    place_elements(item, *component, location);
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

void Packer::place_inline_array(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    if (value.kind == GX_VALUE_PLAIN) {
        return place_plain_struct(item, type, location);
    }
    if (value.kind != GX_VALUE_ARRAY && value.kind != GX_VALUE_LIST) {
        refuse_kind(item, type, "Pass an array of that length.");
    }
    const Type& last = innermost(type);
    if (value.kind == GX_VALUE_ARRAY && size_of(value) == type.size) {
        if (value.type == GX_TYPE_UNKNOWN) {
            return place_bytes(item, type, location);
        }
        const Match& match = match_of(value, last);
        if (match.is_best_as_bytes() ||
            (!match.is_accepted && are_regrouped(host_type(value.type).layout, last))) {
            warn_of_doubt(item, match, last);
            return place_bytes(item, type, location);
        }
    }
    // The host may give all the dimensions as one.
    const bool is_flat = value.count != type.length && value.count == type.size / last.size;
    if (value.count != type.length && !is_flat) {
        refuse(item, "has ", value.count, " elements, but the kernel takes ", type.name,
               ". Pass exactly that many.");
    }
    place_elements(item, is_flat ? last : *type.element, location);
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
