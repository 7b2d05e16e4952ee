#include "core/modules/reach.hpp"

#include <cstring>

namespace gx::core {
namespace {

bool is_wide_integer(const reflect::Type& type) {
    return type.kind == reflect::Kind::number && type.size == sizeof(CUdeviceptr) &&
           type.number != reflect::Number::float64;
}

/// Whether `is_harmless` holds for all the numbers, pointers and the like in a value.
template <class Test>
bool are_all_leaves(const reflect::Type& type, Test is_harmless) {
    if (type.kind == reflect::Kind::array) {
        return are_all_leaves(*type.element, is_harmless);
    }
    if (type.kind != reflect::Kind::record) {
        return is_harmless(type);
    }
    return std::ranges::all_of(type.fields, [&](const reflect::Member& field) {
        return are_all_leaves(*field.type, is_harmless);
    });
}

bool is_mere_number(const reflect::Type& type) {
    return type.kind == reflect::Kind::number && !is_wide_integer(type);
}

bool leads_to_mere_numbers(const reflect::Type& type) {
    if (type.kind != reflect::Kind::pointer || type.element == nullptr) {
        return false;
    }
    // Bytes are often a workspace that the kernel reads as something else.
    return type.element->size > 1 && are_all_leaves(*type.element, is_mere_number);
}

bool stays_with_arguments(const reflect::Type& leaf) {
    return is_mere_number(leaf) || leads_to_mere_numbers(leaf);
}

} // namespace

Reach::Reach(const reflect::Signature& signature, bool has_variables)
    : is_unbounded_(has_variables || signature.level != reflect::Level::full) {
    for (std::uint32_t index = 0; index < signature.parameters.size(); ++index) {
        const reflect::Type& type = *signature.parameters[index].type;
        if (is_wide_integer(type)) {
            wide_integers_.push_back(index);
        } else if (!are_all_leaves(type, stays_with_arguments)) {
            is_unbounded_ = true;
        }
    }
}

bool Reach::has_address_as_integer(void* const* parameters, const AddressMap& addresses) const {
    constexpr CUdeviceptr lowest_address = 1 << 20;
    return std::ranges::any_of(wide_integers_, [&](std::uint32_t index) {
        CUdeviceptr number = 0;
        std::memcpy(&number, parameters[index], sizeof number);
        return number >= lowest_address && addresses.find(number).has_value();
    });
}

} // namespace gx::core
