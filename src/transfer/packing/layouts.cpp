#include "transfer/packing/layouts.hpp"

#include "base/text.hpp"
#include "transfer/packing/byte_roles.hpp"
#include "transfer/packing/numbers.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace gx::transfer {
namespace {

bool is_alike_at_top(const Type& a, const Type& b) {
    return a.kind == b.kind && a.number == b.number && a.size == b.size &&
           std::ranges::equal(a.fields, b.fields, [](const auto& x, const auto& y) {
               return x.offset == y.offset && x.name == y.name;
           });
}

/// `visit` is told whether the pointer lies in a type that is opaque but for its parts.
template <class Visit>
void visit_pointers(const Type& type, std::uint64_t offset, bool is_unsure, const Visit& visit) {
    if (type.kind == Kind::pointer) {
        visit(type, offset, is_unsure);
    } else if (type.kind == Kind::array && innermost(type).kind != Kind::number) {
        const std::uint64_t step = type.element->size;
        for (std::uint64_t at = 0; step != 0 && at + step <= type.size; at += step) {
            visit_pointers(*type.element, offset + at, is_unsure, visit);
        }
    }
    const bool is_opaque = type.kind == Kind::opaque;
    for (const reflect::Member& member : is_opaque ? type.parts : type.fields) {
        if (!member.is_overlaid) {
            visit_pointers(*member.type, offset + member.offset, is_unsure || is_opaque, visit);
        }
    }
}

std::string member_text(const reflect::Member& member) {
    const std::string bits = concat(" : ", member.bit_count);
    return concat(member.type->name, member.name.empty() ? "" : " ", member.name,
                  member.bit_count != 0 ? bits : "", " at ", member.offset,
                  member.first_bit != 0 ? concat(" bit ", member.first_bit) : "");
}

} // namespace

bool is_same_device_type(const Type& a, const Type& b) {
    if (&a == &b) {
        return true;
    }
    using Pair = std::pair<const Type*, const Type*>;
    std::set<Pair> seen;
    std::vector<Pair> pending = {{&a, &b}};
    while (!pending.empty()) {
        const auto [x, y] = pending.back();
        pending.pop_back();
        const bool is_unknown = x == nullptr || y == nullptr || x->size == 0 || y->size == 0;
        if (is_unknown || !seen.emplace(x, y).second) {
            continue;
        }
        if (!is_alike_at_top(*x, *y)) {
            return false;
        }
        pending.emplace_back(x->element, y->element);
        for (std::size_t i = 0; i < x->fields.size(); ++i) {
            pending.emplace_back(x->fields[i].type, y->fields[i].type);
        }
    }
    return true;
}

const Type& innermost(const Type& type) noexcept {
    return type.kind == Kind::array ? innermost(*type.element) : type;
}

bool is_struct(const Type& type) noexcept {
    return type.kind == Kind::record || !type.parts.empty();
}

const Type* component_of(const Type& type) {
    const Type& element = innermost(type);
    const std::vector<reflect::Member>& fields = element.fields;
    if (fields.empty()) {
        return element.kind == Kind::number ? &element : nullptr;
    }
    const Type& first = *fields.front().type;
    if (fields.size() == 1) {
        return first.size == element.size && first.kind != Kind::number ? component_of(first)
                                                                        : nullptr;
    }
    const bool is_uniform = first.size * fields.size() == element.size &&
                            std::ranges::all_of(fields, [&](const reflect::Member& field) {
                                return field.type->kind == Kind::number &&
                                       field.type->number == first.number && !field.is_overlaid;
                            });
    const bool has_no_names =
        std::ranges::all_of(fields, &std::string::empty, &reflect::Member::name);
    return is_uniform && (has_no_names || are_component_names(names_of(fields).items())) ? &first
                                                                                         : nullptr;
}

bool are_regrouped(const Type& host, const Type& device) {
    const Type* const ours = component_of(host);
    const Type* const theirs = component_of(device);
    return ours != nullptr && theirs != nullptr &&
           is_same_number(ours->number, theirs->number, theirs->is_enum);
}

bool is_function_pointer(const Type& type) noexcept {
    return type.kind == Kind::pointer && type.element != nullptr && type.element->size == 0 &&
           type.element->name.ends_with(')') && !type.element->name.starts_with('(');
}

void for_each_pointer(const Type& type, PointerVisitor visit) {
    visit_pointers(type, 0, false, visit);
}

std::string path_within(const Type& type, std::uint64_t offset) {
    if (type.kind == Kind::array && type.element->size != 0) {
        const std::uint64_t step = type.element->size;
        return concat('[', offset / step, ']', path_within(*type.element, offset % step));
    }
    for (const reflect::Member& field : members_of(type)) {
        if (field.bit_count == 0 && offset >= field.offset &&
            offset - field.offset < field.type->size) {
            return concat('.', field.name, path_within(*field.type, offset - field.offset));
        }
    }
    return "";
}

std::string layout_text(const Type& type) {
    std::string text = type.name;
    if (is_struct(type)) {
        text += " {";
        for (const reflect::Member& member : members_of(type)) {
            text += concat(' ', member_text(member), ';');
        }
        text += " }";
    }
    return concat(text, " in ", ByteSize{type.size});
}

std::string both_layouts(const Type& host, const Type& device) {
    return concat("\n  given:  ", layout_text(host), "\n  kernel: ", layout_text(device));
}

std::string difference_text(const Type& host, const Type& device) {
    const std::vector<reflect::Member>& fields = members_of(host);
    const std::vector<reflect::Member>& members = members_of(device);
    for (std::size_t index = 0; index < std::min(fields.size(), members.size()); ++index) {
        const reflect::Member& field = fields[index];
        const reflect::Member& member = members[index];
        const bool has_moved = !field.name.empty() && !is_same_name(field.name, member.name) &&
                               std::ranges::any_of(members, [&](const reflect::Member& other) {
                                   return is_same_name(field.name, other.name);
                               });
        if (has_moved || field.offset != member.offset || member.bit_count != 0 ||
            !have_same_numbers(*field.type, *member.type)) {
            const bool is_deeper = !has_moved && field.offset == member.offset &&
                                   is_struct(innermost(*field.type)) &&
                                   is_struct(innermost(*member.type));
            return is_deeper
                       ? concat("in '", member.name, "', ",
                                difference_text(innermost(*field.type), innermost(*member.type)))
                       : concat("it has ", member_text(field), " where the kernel has ",
                                member_text(member));
        }
    }
    if (host.size != device.size) {
        return concat("it has ", ByteSize{host.size}, " where the kernel has ",
                      ByteSize{device.size});
    }
    return concat("it has ", fields.size(), " fields where the kernel has ", members.size());
}

} // namespace gx::transfer
