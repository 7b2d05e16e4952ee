#include "transfer/packing/packer.hpp"

#include "transfer/packing/host_types.hpp"

#include <algorithm>
#include <functional>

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

std::string layouts_text(const gx_value& given, std::span<const gx_value> fields,
                         const Type& wanted) {
    if (given.kind == GX_VALUE_PLAIN) {
        return both_layouts(host_type(given.type).layout, wanted);
    }
    std::string text = "{";
    for (const gx_value& field : fields) {
        text += ' ' + field_text(field);
    }
    return concat("\n  given:  ", text, " }\n  kernel: ", layout_text(wanted));
}

Names names_of_values(std::span<const gx_value> fields) {
    Names names(fields.size());
    std::ranges::transform(fields, names.items().begin(), [](const gx_value& field) {
        return field.name != nullptr ? field.name : "";
    });
    return names;
}

/// With no names to go by, a number of another size or kind means that fields are out of order.
bool is_plausible_for(const gx_value& field, const Member& member) {
    const bool holds_numbers = (field.kind == GX_VALUE_PLAIN || field.kind == GX_VALUE_ARRAY) &&
                               field.type != GX_TYPE_UNKNOWN && field.type < GX_TYPE_POINTER;
    const Type& wanted = innermost(*member.type);
    if (!holds_numbers || wanted.kind != Kind::number) {
        return true;
    }
    // Languages differ in the size of an enum, and few have bit-fields.
    const auto given = static_cast<Number>(field.type);
    return (size_of(given) == wanted.size || wanted.is_enum || member.bit_count != 0) &&
           is_float(given) == is_float(wanted.number);
}

/// Whether two of an owner's fields lie in the same bytes. Two references to one array do not.
bool share_bytes(const gx_value& owner, const gx_value& a, const gx_value& b) {
    const auto is_inline = [&](const gx_value& field) {
        return field.data != nullptr &&
               (field.kind == GX_VALUE_PLAIN || owner.kind == GX_VALUE_PLAIN);
    };
    const auto starts_in = [](const gx_value& field, const gx_value& other) {
        return reinterpret_cast<std::uintptr_t>(field.data) -
                   reinterpret_cast<std::uintptr_t>(other.data) <
               size_of(other);
    };
    return is_inline(a) && is_inline(b) && (starts_in(a, b) || starts_in(b, a));
}

/// False for most, which spares a look at every pair of their fields.
bool may_have_union(const gx_value& owner, std::span<const gx_value> fields) {
    if (owner.kind == GX_VALUE_PLAIN) {
        return std::ranges::any_of(members_of(host_type(owner.type).layout), &Member::is_overlaid);
    }
    constexpr std::size_t most_fields = 64;
    const auto steps_back = [](const gx_value& field, const gx_value& next) {
        return field.kind == GX_VALUE_PLAIN && next.kind == GX_VALUE_PLAIN &&
               next.data != nullptr && std::less_equal<>()(next.data, field.data);
    };
    return fields.size() <= most_fields &&
           std::ranges::adjacent_find(fields, steps_back) != fields.end();
}

/// Whether a field with no member only fills a gap, or is another view of one that has.
bool is_spare(const gx_value& owner, std::span<const gx_value> fields, std::size_t spare,
              const Pairing& pairing) {
    for (std::size_t other = 0; other < fields.size(); ++other) {
        if (pairing.member_for(other) != nullptr &&
            share_bytes(owner, fields[spare], fields[other])) {
            return true;
        }
    }
    return is_name_of_padding(fields[spare].name);
}

} // namespace

void Packer::place_record(const Item& item, const Type& type, Location location) {
    if (item.value.kind == GX_VALUE_PLAIN) {
        place_plain_struct(item, type, location);
    } else if (item.value.kind == GX_VALUE_RECORD) {
        place_fields(item, item.parts(), type, location);
    } else {
        place_sequence_as_struct(item, type, location);
    }
}

void Packer::place_plain_struct(const Item& item, const Type& type, Location location) {
    const Type& given = host_type(item.value.type).layout;
    const Match& match = match_of(item.value, type);
    if (match.is_best_as_bytes()) {
        warn_of_doubt(item, match, type);
        return place_bytes(item, type, location);
    }
    if (given.kind == Kind::number || given.kind == Kind::pointer) {
        refuse_kind(item, type,
                    type.kind == Kind::array
                        ? "Pass an array of that length."
                        : "Pass a struct, and check the order of the arguments.");
    }
    Item whole = item;
    whole.is_unsure = item.is_unsure || (match.is_accepted && type.kind == Kind::opaque);
    const std::vector<gx_value> fields = fields_of(item.value);
    const Member* const inner = wrapped_member(given, names_of(members_of(type)).items());
    if (inner != nullptr && (inner->type->kind == Kind::array || is_struct(*inner->type)) &&
        (inner->name.empty() || type.kind == Kind::array || match.is_repairable)) {
        return place({fields.front(), item.parent, item.field, item.index, item.depth,
                      item.is_read_only || item.value.data == nullptr, whole.is_unsure},
                     type, location);
    }
    if (!is_struct(given) || !is_struct(type)) {
        refuse(item, "does not have the kernel's layout. Give both the same fields and padding.",
               both_layouts(given, type));
    }
    place_fields(whole, fields, type, location);
}

void Packer::place_fields(const Item& item, std::span<const gx_value> fields, const Type& type,
                          Location location) {
    const Names names = names_of_values(fields);
    if (const Member* inner = wrapped_member(type, names.items());
        inner != nullptr && is_struct(innermost(*inner->type))) {
        return place(item, *inner->type, location);
    }
    if (std::ranges::any_of(fields, [](const gx_value& field) { return field.name == nullptr; })) {
        return place_by_position(item, fields, type, location);
    }
    const std::vector<Member>& members = members_of(type);
    const Pairing pairing(names.items(), members);
    if (!pairing.is_empty() || fields.empty() ||
        !std::ranges::equal(fields, members, is_plausible_for)) {
        return place_pairs(item, fields, pairing, type, location);
    }
    place_by_position(item, fields, type, location);
    warn(item, Worry::layout, [&] {
        return concat("has none of the names of the kernel's ", type.name,
                      ", so its fields go by position. Give both the same names.",
                      layouts_text(item.value, fields, type));
    });
}

void Packer::place_by_position(const Item& item, std::span<const gx_value> fields, const Type& type,
                               Location location) {
    // An anonymous union may be given as its members, or as one field.
    const std::vector<Member>& members =
        type.kind == Kind::record && fields.size() == type.fields.size() ? type.fields
                                                                         : members_of(type);
    if (fields.size() != members.size()) {
        refuse(item, "has ", fields.size(), " fields, but the kernel's ", type.name, " has ",
               members.size(), ". Give both the same fields in the same order.",
               layouts_text(item.value, fields, type));
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
        if (!is_plausible_for(fields[i], members[i])) {
            refuse(item.child(fields[i], members[i].name, i), "is of type ",
                   host_type(fields[i].type).layout.name, ", but the kernel's field is ",
                   members[i].type->name, ". Give both the same fields in the same order.",
                   layouts_text(item.value, fields, type));
        }
    }
    place_pairs(item, fields, Pairing(members), type, location);
}

void Packer::place_pairs(const Item& item, std::span<const gx_value> fields, const Pairing& pairing,
                         const Type& type, Location location) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const Member* const member = pairing.member_for(i);
        const Item part = item.child(
            fields[i], member != nullptr ? std::string_view(member->name) : fields[i].name, i);
        if (member == nullptr) {
            validate(part);
            if (!is_spare(item.value, fields, i, pairing)) {
                refuse(part, "has no counterpart in the kernel's ", type.name,
                       ". Fields match by name, whatever their case.",
                       layouts_text(item.value, fields, type));
            }
        } else if (member->bit_count != 0) {
            place_bit_field(part, *member, location + member->offset);
        } else {
            place(part, *member->type, location + member->offset);
        }
    }
    for (const Member& member : pairing.members()) {
        if (pairing.lacks(member)) {
            refuse(item, "has no field for the kernel's '", member.name, "'. Add it.",
                   layouts_text(item.value, fields, type));
        }
    }
    if (std::ranges::any_of(type.parts, &Member::is_overlaid) ||
        may_have_union(item.value, fields)) {
        check_unions(item, fields, pairing, type);
    }
}

/// Fields must share their bytes on both sides, and in the same way, or on neither.
void Packer::check_unions(const Item& item, std::span<const gx_value> fields,
                          const Pairing& pairing, const Type& type) {
    const auto is_copied_whole = [&](const gx_value& field, const Member& member) {
        return member.bit_count == 0 && match_of(field, innermost(*member.type)).is_exact();
    };
    for (std::size_t i = 0; i < fields.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Member* const first = pairing.member_for(j);
            const Member* const second = pairing.member_for(i);
            if (first == nullptr || second == nullptr) {
                continue;
            }
            const bool share_on_host = share_bytes(item.value, fields[j], fields[i]);
            const auto problem = [&](const char* how) {
                return concat("has fields for '", first->name, "' and '", second->name, "' that ",
                              how, layouts_text(item.value, fields, type));
            };
            if (!bits_of(*first).overlaps(bits_of(*second))) {
                if (share_on_host) {
                    warn(item, Worry::overlap, [&] {
                        return problem(
                            "share their bytes, though the kernel's do not. Give each its own.");
                    });
                }
                continue;
            }
            const auto distance = reinterpret_cast<std::uintptr_t>(fields[i].data) -
                                  reinterpret_cast<std::uintptr_t>(fields[j].data);
            if (!share_on_host || distance != second->offset - first->offset ||
                !is_copied_whole(fields[j], *first) || !is_copied_whole(fields[i], *second)) {
                refuse(item, problem("share their bytes in the kernel's union. Give only one of "
                                     "them, or the same union."));
            }
        }
    }
}

} // namespace gx::transfer
