#include "core/modules/catalog.hpp"

namespace gx::core {

Catalog::Catalog(reflect::Signatures signatures) : signatures_(std::move(signatures)) {
    // A layout's place in the map is made on first mention, so cycles need no special care.
    for (const auto& type : signatures_.types) {
        layouts_[type.get()] = {
            .kind = static_cast<std::uint32_t>(type->kind),
            .number = static_cast<gx_type>(type->number),
            .name = type->name.c_str(),
            .size = type->size,
            .alignment = type->alignment,
            .element = type->element != nullptr ? &layouts_[type->element] : nullptr,
            .length = type->length,
            .fields = add_members(type->fields),
            .field_count = static_cast<std::uint32_t>(type->fields.size()),
            .element_is_const = type->element_is_const ? 1U : 0U,
        };
    }
    for (const reflect::Signature& kernel : signatures_.kernels) {
        kernel_list_.push_back(&kernels_.emplace_back(gx_signature{
            .name = kernel.name.c_str(),
            .symbol = kernel.symbol.c_str(),
            .text = texts_.emplace_back(reflect::to_string(kernel)).c_str(),
            .parameters = add_members(kernel.parameters),
            .parameter_count = static_cast<std::uint32_t>(kernel.parameters.size()),
            .level = static_cast<std::uint32_t>(kernel.level),
        }));
    }
}

const gx_member* Catalog::add_members(const std::vector<reflect::Member>& members) {
    if (members.empty()) {
        return nullptr;
    }
    std::vector<gx_member>& views = members_.emplace_back();
    for (const reflect::Member& member : members) {
        views.push_back({member.name.c_str(), member.offset, &layouts_[member.type]});
    }
    return views.data();
}

} // namespace gx::core
