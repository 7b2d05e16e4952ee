#include "reflect/from_ptx.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <array>

namespace gx::reflect {
namespace {

Type type_of_parameter(const ptx::Variable& parameter, Signatures& owner) {
    Type type = opaque_type(parameter.size, parameter.alignment);
    if (parameter.is_array || parameter.vector_width > 1) {
        return type;
    }
    if (parameter.is_pointer && parameter.size == 8) {
        type.kind = Kind::pointer;
        type.name = "pointer";
        type.element = &owner.add({.name = "void"});
    } else if (parameter.type == ptx::Type::f32 || parameter.type == ptx::Type::f64) {
        type.kind = Kind::number;
        type.number = parameter.size == 4 ? Number::float32 : Number::float64;
        type.name = parameter.size == 4 ? "float" : "double";
    } else if (parameter.type >= ptx::Type::u8 && parameter.type <= ptx::Type::s64) {
        type.kind = Kind::bits;
        type.name = concat(type.size * 8, "-bit integer", type.size == 8 ? " or pointer" : "");
    }
    return type;
}

Signature signature_of_entry(const ptx::Function& entry, Signatures& owner) {
    Signature kernel{
        .symbol = std::string(entry.name), .name = plain_name(entry.name), .level = Level::kinds};
    std::uint64_t end = 0;
    for (const ptx::Variable& parameter : entry.parameters) {
        const Type& type = owner.add(type_of_parameter(parameter, owner));
        const std::uint64_t offset = align_up(end, type.alignment);
        kernel.parameters.push_back({.offset = offset, .type = &type});
        end = add_sizes(offset, type.size);
    }
    return kernel;
}

/// Including the toolkit's libraries leaves dozens of their constants behind.
bool is_of_toolkit(std::string_view name) {
    constexpr std::array<std::string_view, 5> starts{"cuda::", "cub::", "thrust::", "__cccl",
                                                     "cooperative_groups::"};
    return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

bool is_user_variable(const ptx::Variable& variable) {
    const bool is_in_memory =
        variable.space == ptx::Space::global || variable.space == ptx::Space::constant;
    const bool is_generated = variable.name.starts_with('$') ||
                              variable.name.starts_with("__unnamed_") ||
                              variable.name.starts_with("_ZTV");
    return is_in_memory && !is_generated && variable.linkage != ptx::Linkage::external &&
           !is_of_toolkit(plain_name(variable.name));
}

} // namespace

Type opaque_type(std::uint64_t size, std::uint64_t alignment) {
    return {.name = concat(ByteSize{size}), .size = size, .alignment = alignment};
}

Signatures signatures_from_ptx(const ptx::Module& module) {
    Signatures signatures;
    for (const ptx::Function& function : module.functions) {
        if (function.is_entry && function.is_defined) {
            signatures.kernels.push_back(signature_of_entry(function, signatures));
        }
    }
    for (const ptx::Variable& variable : module.variables) {
        if (is_user_variable(variable)) {
            signatures.variables.push_back({std::string(variable.name), plain_name(variable.name)});
        }
    }
    return signatures;
}

} // namespace gx::reflect
