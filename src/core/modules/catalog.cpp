#include "core/modules/catalog.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <set>

namespace gx::core {
namespace {

/// "image::blur" of "image::blur<float>".
std::string without_arguments(const std::string& name) {
    return name.substr(0, name.find('<'));
}

std::string own_name_of(const std::string& name) {
    const std::string qualified = without_arguments(name);
    return qualified.substr(qualified.find_last_of(":&") + 1);
}

/// What `name` may mean at the end of the source, if a kernel is called so at all.
std::set<std::string> expressions_for(const std::string& name, const reflect::Signatures& all) {
    const std::string written = without_arguments(name);
    std::set<std::string> expressions;
    for (const reflect::Signature& kernel : all.kernels) {
        const std::string full = without_arguments(kernel.name);
        if (own_name_of(full) == own_name_of(name) && own_name_of(name) != name) {
            expressions.insert(full.ends_with(written) ? full + name.substr(written.size()) : name);
        }
    }
    return expressions;
}

/// The first of the items' views, which `kept` then owns, or null if there are none.
template <class View, class Item, class Make>
const View* keep_views(std::deque<std::vector<View>>& kept, const std::vector<Item>& items,
                       const Make& make) {
    if (items.empty()) {
        return nullptr;
    }
    std::vector<View>& views = kept.emplace_back(items.size());
    std::ranges::transform(items, views.begin(), make);
    return views.data();
}

} // namespace

Catalog::Catalog(reflect::Signatures signatures, std::vector<compiler::SymbolFinder> finders)
    : signatures_(std::move(signatures)), finders_(std::move(finders)) {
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
            .parts = add_parts(type->parts),
            .enumerators = add_enumerators(type->enumerators),
            .part_count = static_cast<std::uint32_t>(type->parts.size()),
            .enumerator_count = static_cast<std::uint32_t>(type->enumerators.size()),
        };
    }
    for (const reflect::Signature& kernel : signatures_.kernels) {
        for (std::string& key : reflect::keys_of_kernel(kernel)) {
            index_[std::move(key)].push_back(&kernel);
        }
        kernel_list_.push_back(&kernels_.emplace_back(gx_signature{
            .name = kernel.name.c_str(),
            .symbol = kernel.symbol.c_str(),
            .text = texts_.emplace_back(reflect::to_string(kernel)).c_str(),
            .parameters = add_members(kernel.parameters),
            .parameter_count = static_cast<std::uint32_t>(kernel.parameters.size()),
            .level = static_cast<std::uint32_t>(kernel.level),
        }));
    }
    add_variables();
}

void Catalog::add_variables() {
    std::set<std::string_view> references;
    for (const reflect::ImageReference& reference : signatures_.references) {
        references.insert(reference.symbol);
    }
    for (const reflect::Variable& variable : signatures_.variables) {
        if (!references.contains(variable.symbol)) {
            variable_list_.push_back(&variables_.emplace_back(gx_variable{
                .name = variable.name.c_str(),
                .symbol = variable.symbol.c_str(),
                .layout = variable.type != nullptr ? &layouts_[variable.type] : nullptr,
                .is_const = variable.is_const ? 1U : 0U,
            }));
        }
    }
}

const reflect::Signature& Catalog::find_kernel(const std::string& name) const {
    if (const reflect::Signature* kernel = find_in_index(name)) {
        return *kernel;
    }
    try {
        return reflect::find_kernel(signatures_, name);
    } catch (const Failure&) {
        const std::lock_guard lock(meanings_mutex_);
        if (!meanings_.contains(name)) {
            meanings_.emplace(name, find_by_meaning(name));
        }
        if (const reflect::Signature* kernel = meanings_.at(name)) {
            return *kernel;
        }
        throw;
    }
}

const reflect::Signature* Catalog::find_in_index(const std::string& name) const {
    std::set<const reflect::Signature*> candidates;
    for (const std::string& key : reflect::keys_of_name(name)) {
        if (const auto found = index_.find(key); found != index_.end()) {
            candidates.insert(found->second.begin(), found->second.end());
        }
    }
    return reflect::choose_kernel(std::vector(candidates.begin(), candidates.end()), name);
}

const reflect::Signature* Catalog::find_by_meaning(const std::string& name) const {
    std::set<const reflect::Signature*> found;
    for (const std::string& expression : expressions_for(name, signatures_)) {
        for (const compiler::SymbolFinder& finder : finders_) {
            const auto kernel = std::ranges::find(signatures_.kernels, finder(expression),
                                                  &reflect::Signature::symbol);
            if (kernel != signatures_.kernels.end()) {
                found.insert(&*kernel);
            }
        }
    }
    return found.size() == 1 ? *found.begin() : nullptr;
}

const gx_member* Catalog::add_members(const std::vector<reflect::Member>& members) {
    return keep_views(members_, members, [&](const auto& member) {
        return gx_member{member.name.c_str(), member.offset, &layouts_[member.type]};
    });
}

const gx_part* Catalog::add_parts(const std::vector<reflect::Member>& parts) {
    return keep_views(parts_, parts, [&](const auto& part) {
        return gx_part{part.name.c_str(), part.offset, &layouts_[part.type], part.first_bit,
                       part.bit_count};
    });
}

const gx_enumerator* Catalog::add_enumerators(const std::vector<reflect::Enumerator>& all) {
    return keep_views(enumerators_, all, [](const auto& each) {
        return gx_enumerator{each.name.c_str(), each.value};
    });
}

} // namespace gx::core
