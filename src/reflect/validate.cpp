#include "reflect/validate.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace gx::reflect {
namespace {

void validate_name(std::string_view name) {
    if (!is_valid_utf8(name) || name.find('\0') != name.npos) {
        fail(Status::compile, "a name is not UTF-8 text");
    }
}

void validate_members(const std::vector<Member>& members, std::uint64_t size,
                      std::string_view owner) {
    std::uint64_t end = 0;
    for (const Member& member : members) {
        validate_name(member.name);
        if (member.type == nullptr || member.type->size == 0 || member.offset < end ||
            member.offset > size || member.type->size > size - member.offset) {
            fail(Status::compile, "'", member.name, "' has no room of its own in '", owner, "'");
        }
        end = member.offset + member.type->size;
    }
}

bool size_suits_kind(const Type& type) {
    switch (type.kind) {
    case Kind::opaque: return true;
    case Kind::number: return type.size != 0 && type.size == size_of(type.number);
    case Kind::pointer:
    case Kind::texture:
    case Kind::surface: return type.size == 8;
    case Kind::bits: return type.size <= 8 && std::has_single_bit(type.size);
    case Kind::record: return type.size != 0;
    case Kind::array:
        return type.size != 0 && type.length != 0 && type.size % type.length == 0 &&
               type.size / type.length == type.element->size;
    }
    return false;
}

bool parts_suit_kind(const Type& type) {
    return (type.element != nullptr) == (type.kind == Kind::pointer || type.kind == Kind::array) &&
           (type.number == Number::none || type.kind == Kind::number) &&
           (type.fields.empty() || type.kind == Kind::record) &&
           (type.parts.empty() || type.kind == Kind::record || type.kind == Kind::opaque) &&
           (!type.is_enum || type.kind == Kind::number);
}

void validate_type(const Type& type) {
    validate_name(type.name);
    if (!parts_suit_kind(type) || !size_suits_kind(type) || type.size > max_type_size ||
        !std::has_single_bit(type.alignment) || type.alignment > max_alignment) {
        fail(Status::compile, "the type '", type.name, "' has an impossible layout");
    }
    validate_members(type.fields, type.size, type.name);
    for (const Member& part : type.parts) {
        validate_name(part.name);
        if (!lies_within(part, type.size)) {
            fail(Status::compile, "'", part.name, "' does not lie in '", type.name, "'");
        }
    }
    for (const Enumerator& enumerator : type.enumerators) {
        validate_name(enumerator.name);
    }
}

using Heights = std::unordered_map<const Type*, unsigned>;

/// How many levels `type` holds by value. A cycle runs into the limit.
unsigned height_of(const Type& type, unsigned depth, Heights& known) {
    const auto found = known.find(&type);
    unsigned height = found == known.end() ? 0 : found->second;
    if (depth + height > max_type_depth) {
        fail(Status::compile, "the type '", type.name, "' holds itself, or is nested more than ",
             max_type_depth, " deep");
    }
    if (found != known.end()) {
        return height;
    }
    if (type.kind == Kind::array) {
        height = 1 + height_of(*type.element, depth + 1, known);
    }
    for (const std::vector<Member>* members : {&type.fields, &type.parts}) {
        for (const Member& member : *members) {
            height = std::max(height, 1 + height_of(*member.type, depth + 1, known));
        }
    }
    return known[&type] = height;
}

void validate_kernel(const Signature& kernel) {
    validate_name(kernel.symbol);
    validate_name(kernel.name);
    std::ranges::for_each(kernel.aliases, validate_name);
    if (kernel.level > Level::full || (kernel.level == Level::none && !kernel.parameters.empty())) {
        fail(Status::compile, "the kernel '", kernel.name, "' has an impossible signature level");
    }
    validate_members(kernel.parameters, max_type_size, kernel.name);
}

} // namespace

bool lies_within(const Member& part, std::uint64_t size) {
    if (part.type == nullptr || part.type->size == 0 ||
        std::max({part.offset, part.type->size, size}) > max_type_size) {
        return false;
    }
    const bool is_integer = part.type->kind == Kind::number && part.type->number < Number::float16;
    const bool has_possible_bits = part.bit_count == 0 ? part.first_bit == 0
                                                       : is_integer && part.first_bit < 8 &&
                                                             part.bit_count <= part.type->size * 8;
    return has_possible_bits && bits_of(part).end <= size * 8;
}

void validate(const Signatures& signatures) {
    for (const auto& type : signatures.types) {
        validate_type(*type);
    }
    Heights heights;
    for (const auto& type : signatures.types) {
        height_of(*type, 0, heights);
    }
    std::ranges::for_each(signatures.kernels, validate_kernel);
    for (const Variable& variable : signatures.variables) {
        validate_name(variable.symbol);
        validate_name(variable.name);
    }
}

} // namespace gx::reflect
