#include "reflect/debug_types.hpp"

#include "base/arithmetic.hpp"
#include "reflect/spelling.hpp"
#include "reflect/validate.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace gx::reflect {
namespace {

using dwarf::Entry;
using dwarf::Tag;

constexpr std::size_t most_fields = 1 << 20;

/// Typedefs and qualifiers are levels in DWARF, though not in a Type.
constexpr unsigned deepest_entry = 2 * max_type_depth;

void require_shallow(unsigned depth) {
    if (depth > deepest_entry) {
        fail(Status::compile, "a type is nested more than ", max_type_depth, " deep");
    }
}

bool is_qualifier(const Entry& entry) {
    return entry.tag == Tag::const_type || entry.tag == Tag::volatile_type ||
           entry.tag == Tag::restrict_type;
}

std::string name_of_entry(const Entry& entry) {
    if (entry.name.starts_with("**128-BIT")) {
        return entry.name.find("UNSIGNED") == entry.name.npos ? "__int128" : "unsigned __int128";
    }
    return entry.name.empty() ? "(unnamed)" : plain_name(entry.name);
}

Spelling spell(const Entry* entry, unsigned depth = 0) {
    require_shallow(depth);
    if (entry == nullptr) {
        return {"void"};
    }
    const auto inner = [&] { return spell(entry->type, depth + 1); };
    switch (entry->tag) {
    case Tag::pointer_type: return inner().pointer("*");
    case Tag::reference_type: return inner().pointer("&");
    case Tag::rvalue_reference_type: return inner().pointer("&&");
    case Tag::const_type: return inner().qualified("const");
    case Tag::volatile_type: return inner().qualified("volatile");
    case Tag::restrict_type: return inner();
    case Tag::subroutine_type: return inner().function(entry->children.empty() ? "" : "...");
    case Tag::array_type: {
        Spelling spelling = inner();
        for (auto range = entry->children.rbegin(); range != entry->children.rend(); ++range) {
            require_shallow(++depth);
            spelling = spelling.array((*range)->count);
        }
        return spelling;
    }
    default: return {name_of_entry(*entry)};
    }
}

Number integer_of_size(std::uint64_t size, bool is_signed) {
    switch (size) {
    case 1: return is_signed ? Number::int8 : Number::uint8;
    case 2: return is_signed ? Number::int16 : Number::uint16;
    case 4: return is_signed ? Number::int32 : Number::uint32;
    case 8: return is_signed ? Number::int64 : Number::uint64;
    default: return Number::none;
    }
}

Number number_of_base_type(const Entry& entry) {
    enum Encoding : std::uint64_t { boolean = 2, real = 4, integer = 5, signed_char = 6 };
    if (entry.name == "char") {
        return Number::character;
    }
    switch (entry.encoding) {
    case boolean: return Number::boolean;
    case real: return entry.size == 4 ? Number::float32 : Number::float64;
    case integer:
    case signed_char: return integer_of_size(entry.size, true);
    default: return integer_of_size(entry.size, false);
    }
}

/// Opaque if `number` is not of the entry's size.
Type number_type(const Entry& entry, Number number) {
    const bool fits = number != Number::none && size_of(number) == entry.size;
    return {.kind = fits ? Kind::number : Kind::opaque,
            .number = fits ? number : Number::none,
            .name = name_of_entry(entry),
            .size = entry.size,
            .alignment = std::has_single_bit(entry.size) ? entry.size : 1};
}

/// For an enum that does not state its underlying type: int, as the other languages have it.
bool seems_signed(const Entry& enumeration) {
    const auto is_negative = [](const Entry* each) { return each->value < 0; };
    const auto is_past_int = [](const Entry* each) { return each->value > INT32_MAX; };
    return std::ranges::any_of(enumeration.children, is_negative) ||
           (enumeration.size == 4 && std::ranges::none_of(enumeration.children, is_past_int));
}

/// The alignment of one of CUDA's vector types, such as float4, or 0 for another struct.
std::uint64_t vector_alignment(std::string_view name, std::uint64_t size) {
    constexpr std::array<std::string_view, 9> elements{
        "char", "short", "int", "long", "longlong", "float", "double", "__half", "__nv_bfloat16"};
    const std::uint64_t most = name.ends_with("_32a") ? 32 : 16;
    name.remove_suffix(name.ends_with("_32a") || name.ends_with("_16a") ? 4 : 0);
    name.remove_prefix(name.starts_with('u') ? 1 : 0);
    if (!name.ends_with('2') && !name.ends_with('4')) {
        return 0;
    }
    name.remove_suffix(1);
    const bool is_vector = std::ranges::find(elements, name) != elements.end();
    return is_vector && std::has_single_bit(size) ? std::min(size, most) : 0;
}

/// The least alignment that explains the layout. On entry, `record` has its members' greatest.
std::uint64_t infer_alignment(const Type& record) {
    const std::uint64_t most = record.size & (~record.size + 1);
    std::uint64_t alignment = record.alignment;
    std::uint64_t end = 0;
    for (const Member& field : record.fields) {
        if (field.offset % field.type->alignment != 0) {
            return 1;
        }
        while (alignment < most && align_up(end, alignment) < field.offset) {
            alignment *= 2;
        }
        end = field.offset + field.type->size;
    }
    while (end != 0 && alignment < most && align_up(end, alignment) < record.size) {
        alignment *= 2;
    }
    return alignment > most ? 1 : alignment;
}

bool is_base(const Entry& member) {
    return member.tag == Tag::inheritance || member.name.starts_with("__b_");
}

bool has_overlap(const std::vector<Member>& fields) {
    return std::ranges::adjacent_find(fields, [](const Member& first, const Member& second) {
               return first.offset + first.type->size > second.offset;
           }) != fields.end();
}

} // namespace

bool is_const(const Entry* entry) {
    for (unsigned depth = 0; entry != nullptr && entry->tag != Tag::const_type; ++depth) {
        require_shallow(depth);
        if (!is_qualifier(*entry) && entry->tag != Tag::alias && entry->tag != Tag::array_type) {
            return false;
        }
        entry = entry->type;
    }
    return entry != nullptr;
}

const Entry* bare_type(const Entry* entry) {
    for (unsigned depth = 0; entry != nullptr; ++depth, entry = entry->type) {
        require_shallow(depth);
        if (!is_qualifier(*entry) && entry->tag != Tag::alias) {
            break;
        }
    }
    return entry;
}

const Type& DebugTypes::convert(const Entry* entry) {
    const Type& type = type_of(entry, 0);
    while (!open_pointers_.empty()) {
        const auto [pointer, pointee] = open_pointers_.back();
        open_pointers_.pop_back();
        pointer->element = &type_of(pointee, 0);
    }
    return type;
}

const Type& DebugTypes::type_of(const Entry* entry, unsigned depth) {
    require_shallow(depth);
    if (const auto found = made_.find(entry); found != made_.end()) {
        return *found->second;
    }
    const Type& type = entry == nullptr ? owner_.add({.name = "void"}) : make(*entry, depth + 1);
    made_[entry] = &type;
    return type;
}

const Type& DebugTypes::make(const Entry& entry, unsigned depth) {
    if (is_qualifier(entry)) {
        return type_of(entry.type, depth);
    }
    switch (entry.tag) {
    case Tag::alias: return make_alias(entry, depth);
    case Tag::base_type: return owner_.add(number_type(entry, number_of_base_type(entry)));
    case Tag::enumeration_type: return make_enumeration(entry);
    case Tag::array_type: return make_array(entry, depth);
    case Tag::pointer_type:
    case Tag::reference_type:
    case Tag::rvalue_reference_type: return make_pointer(entry, spell(&entry).text());
    case Tag::structure_type:
    case Tag::class_type:
    case Tag::union_type: return make_record(entry, depth);
    default: return owner_.add({.name = spell(&entry).text(), .size = entry.size});
    }
}

const Type& DebugTypes::make_alias(const Entry& entry, unsigned depth) {
    const Type& original = type_of(entry.type, depth);
    std::string name = name_of_entry(entry);
    if (name == original.name) {
        return original;
    }
    if (original.kind == Kind::pointer) {
        return make_pointer(*bare_type(&entry), std::move(name));
    }
    count_fields(original.fields.size() + original.parts.size() + original.enumerators.size());
    Type& alias = owner_.add(original);
    const bool is_texture = name == "cudaTextureObject_t" || name == "CUtexObject";
    const bool is_surface = name == "cudaSurfaceObject_t" || name == "CUsurfObject";
    if (alias.number == Number::uint64 && (is_texture || is_surface)) {
        alias.kind = is_texture ? Kind::texture : Kind::surface;
        alias.number = Number::none;
    }
    alias.name = std::move(name);
    if (const auto doubt = doubts_.find(&original); doubt != doubts_.end()) {
        doubts_.emplace(&alias, doubt->second);
    }
    return alias;
}

const Type& DebugTypes::make_pointer(const Entry& entry, std::string name) {
    Type& pointer = owner_.add({.kind = Kind::pointer,
                                .name = std::move(name),
                                .size = 8,
                                .alignment = 8,
                                .element_is_const = is_const(entry.type)});
    open_pointers_.emplace_back(&pointer, entry.type);
    return pointer;
}

const Type& DebugTypes::make_enumeration(const Entry& entry) {
    const auto hint = hints_.find(&entry);
    const Entry* underlying = hint == hints_.end() ? nullptr : hint->second.underlying;
    const Number number = underlying != nullptr ? number_of_base_type(*underlying)
                                                : integer_of_size(entry.size, seems_signed(entry));
    Type& type = owner_.add(number_type(entry, number));
    type.is_enum = type.kind == Kind::number;
    for (const Entry* each : entry.children) {
        type.enumerators.push_back({std::string(each->name), each->value});
    }
    if (hint == hints_.end()) {
        doubts_.emplace(&type, Doubt::sign);
    }
    return type;
}

const Type& DebugTypes::make_array(const Entry& entry, unsigned depth) {
    const Type* type = &type_of(entry.type, depth);
    Spelling spelling{type->kind == Kind::array ? spell(entry.type) : Spelling{type->name}};
    for (auto range = entry.children.rbegin(); range != entry.children.rend(); ++range) {
        require_shallow(++depth);
        const std::uint64_t length = (*range)->count;
        spelling = spelling.array(length);
        Type array{.name = spelling.text(),
                   .size = multiply_sizes(type->size, length),
                   .alignment = type->alignment};
        // An array of a struct whose layout is in doubt keeps it within a probe's reach.
        if (const auto doubt = doubts_.find(type); array.size == 0 && doubt != doubts_.end()) {
            type = &owner_.add(std::move(array));
            doubts_.emplace(type, Doubt::layout);
            continue;
        }
        if (array.size != 0) {
            array.kind = Kind::array;
            array.element = type;
            array.length = length;
        }
        type = &owner_.add(std::move(array));
    }
    return *type;
}

const Type& DebugTypes::make_record(const Entry& entry, unsigned depth) {
    if (entry.name == "__half" || entry.name == "__nv_bfloat16") {
        Entry complete = entry;
        complete.size = 2;
        return owner_.add(
            number_type(complete, entry.name == "__half" ? Number::float16 : Number::bfloat16));
    }
    Type record{.kind = Kind::record, .name = name_of_entry(entry), .size = entry.size};
    bool is_plain = entry.size != 0 && entry.tag != Tag::union_type;
    for (const Entry* member : entry.children) {
        if (member->offset || (member->tag == Tag::member && entry.tag == Tag::union_type)) {
            is_plain = add_member(record, *member, depth) && is_plain;
            add_parts(record, *member, depth);
        }
    }
    std::ranges::sort(record.fields, {}, &Member::offset);
    if (!is_plain || has_overlap(record.fields)) {
        record.kind = Kind::opaque;
        record.fields.clear();
    }
    const auto is_in_record = [&](const Member& part) { return lies_within(part, record.size); };
    if (!std::ranges::all_of(record.parts, is_in_record) ||
        (!mark_overlaid(record.parts) && record.kind == Kind::record &&
         std::ranges::none_of(record.fields, &std::string::empty, &Member::name))) {
        record.parts.clear();
    }
    const auto hint = hints_.find(&entry);
    const std::uint64_t known =
        hint != hints_.end() ? hint->second.alignment : vector_alignment(record.name, record.size);
    record.alignment = known != 0 ? known : infer_alignment(record);
    const Type& type = owner_.add(std::move(record));
    if (hint == hints_.end() && known == 0) {
        doubts_.emplace(&type, type.size == 0 ? Doubt::layout : Doubt::alignment);
    }
    return type;
}

/// Returns false for a member that a list of fields cannot describe.
bool DebugTypes::add_member(Type& record, const Entry& member, unsigned depth) {
    const Type& type = type_of(member.type, depth);
    const std::uint64_t offset = member.offset.value_or(0);
    record.alignment = std::max(record.alignment, type.alignment);
    if (type.kind == Kind::record && (is_base(member) || member.name.empty())) {
        count_fields(type.fields.size());
        for (const Member& field : type.fields) {
            record.fields.push_back({field.name, add_sizes(offset, field.offset), field.type});
        }
        return true;
    }
    if (type.size != 0) {
        record.fields.push_back({std::string(member.name), offset, &type});
    }
    return !is_base(member) && member.bit_count == 0 && member.name != "__vptr";
}

void DebugTypes::add_parts(Type& record, const Entry& member, unsigned depth) {
    const Type& type = type_of(member.type, depth);
    const std::uint64_t offset = member.offset.value_or(0);
    if (member.bit_count != 0) {
        const std::uint64_t bit = (offset + member.size) * 8 - member.bits_above - member.bit_count;
        if (!member.name.empty()) {
            record.parts.push_back(
                {std::string(member.name), bit / 8, &type, static_cast<std::uint8_t>(bit % 8),
                 static_cast<std::uint8_t>(std::min<std::uint64_t>(member.bit_count, UINT8_MAX))});
        }
    } else if (is_base(member) || member.name.empty()) {
        count_fields(members_of(type).size());
        for (const Member& inner : members_of(type)) {
            record.parts.emplace_back(inner).offset = add_sizes(offset, inner.offset);
        }
    } else if (type.size != 0) {
        record.parts.push_back({std::string(member.name), offset, &type});
    }
}

/// Bases and typedefs copy fields, which could otherwise double at each level.
void DebugTypes::count_fields(std::size_t count) {
    field_count_ += count;
    if (field_count_ > most_fields) {
        fail(Status::compile, "the structs have more than ", most_fields, " fields in all");
    }
}

} // namespace gx::reflect
