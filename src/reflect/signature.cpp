#include "reflect/signature.hpp"

#include "base/error.hpp"
#include "reflect/demangle.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

namespace gx::reflect {
namespace {

constexpr std::size_t most_listed_names = 40;

/// How well a name fits, from best to worst.
enum class Fit : std::uint8_t { symbol, alias, name, unqualified, template_name, none };

/// `name` without spaces, or the "&" and "::" that may start a name expression or an argument.
std::string compact(std::string_view name) {
    std::string text(name);
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
    for (std::size_t place = 1; (place = text.find('&', place)) != text.npos; ++place) {
        text.erase(place, text[place - 1] == '<' || text[place - 1] == ',' ? 1 : 0);
    }
    return text.erase(0, text.find_first_not_of("&:"));
}

bool ends_with_name(std::string_view qualified, std::string_view name) {
    return qualified == name || qualified.ends_with(concat("::", name));
}

/// Adds each name for which ends_with_name(qualified, name) holds.
void add_endings(const std::string& qualified, std::vector<std::string>& names) {
    names.push_back(qualified);
    for (auto at = qualified.find("::"); at != qualified.npos; at = qualified.find("::", at + 1)) {
        names.push_back(qualified.substr(at + 2));
    }
}

Fit fit_of_name(std::string_view name, std::string_view wanted) {
    const std::string text = compact(name);
    if (text == wanted) {
        return Fit::name;
    }
    if (ends_with_name(text, wanted)) {
        return Fit::unqualified;
    }
    return ends_with_name(text.substr(0, text.find('<')), wanted) ? Fit::template_name : Fit::none;
}

std::string declaration_of(const Member& parameter) {
    std::string text = parameter.type->name;
    if (parameter.name.empty()) {
        return text;
    }
    // In "float (*)[4]" the name goes inside the parentheses.
    const std::size_t inside = text.find("*)");
    if (inside != std::string::npos && !text.ends_with('*') && !text.ends_with('>')) {
        return text.insert(inside + 1, parameter.name);
    }
    return concat(text, ' ', parameter.name);
}

/// The ways to write a kernel's parameter list, the most telling first.
std::vector<std::string> parameter_lists(const Signature& kernel) {
    std::vector<std::string> declarations;
    std::vector<std::string> types;
    for (const Member& parameter : kernel.parameters) {
        declarations.push_back(declaration_of(parameter));
        types.push_back(parameter.type->name);
    }
    std::vector<std::string> lists;
    if (kernel.level == Level::full) {
        lists.push_back(join(declarations, ", "));
    }
    if (const auto mangled = demangle(kernel.symbol).parameters) {
        lists.push_back(join(*mangled, ", "));
    }
    lists.push_back(kernel.level == Level::none ? "..." : join(types, ", "));
    return lists;
}

Fit fit_of(const Signature& kernel, std::string_view wanted) {
    const auto is_wanted = [&](const std::string& alias) { return compact(alias) == wanted; };
    if (std::ranges::any_of(kernel.aliases, is_wanted)) {
        return Fit::alias;
    }
    const auto ends_so = [&](const auto& alias) { return ends_with_name(compact(alias), wanted); };
    if (wanted.ends_with('>') && fit_of_name(kernel.name, wanted) == Fit::none &&
        std::ranges::any_of(kernel.aliases, ends_so)) {
        return Fit::unqualified;
    }
    if (!wanted.ends_with(')')) {
        return fit_of_name(kernel.name, wanted);
    }
    for (const std::string& list : parameter_lists(kernel)) {
        const std::string ending = compact(concat('(', list, ')'));
        if (wanted.ends_with(ending)) {
            return fit_of_name(kernel.name, wanted.substr(0, wanted.size() - ending.size()));
        }
    }
    return Fit::none;
}

template <class Named>
Fit fit_of(const Named& variable, std::string_view wanted) {
    return fit_of_name(variable.name, wanted);
}

template <class Item>
std::vector<const Item*> best_fits(std::span<const Item* const> items, std::string_view name) {
    const std::string wanted = compact(name);
    std::vector<const Item*> found;
    Fit best = Fit::template_name;
    for (const Item* item : items) {
        const Fit fit = item->symbol == name ? Fit::symbol : fit_of(*item, wanted);
        if (fit < best) {
            best = fit;
            found.clear();
        }
        if (fit == best) {
            found.push_back(item);
        }
    }
    return found;
}

std::string label_of(const Signature& kernel) {
    return to_string(kernel);
}

template <class Named>
std::string label_of(const Named& variable) {
    return variable.name;
}

template <class Item>
std::string listing(const std::vector<const Item*>& items) {
    std::string text;
    for (std::size_t index = 0; index < std::min(items.size(), most_listed_names); ++index) {
        text += concat("\n  ", label_of(*items[index]));
    }
    if (items.size() > most_listed_names) {
        text += concat("\n  and ", items.size() - most_listed_names, " more");
    }
    return text;
}

template <class Item>
const Item& find_named(const std::vector<Item>& items, std::string_view name, const char* noun,
                       const char* advice) {
    std::vector<const Item*> all;
    all.reserve(items.size());
    for (const Item& item : items) {
        all.push_back(&item);
    }
    const std::vector<const Item*> found = best_fits<Item>(all, name);
    if (found.size() == 1) {
        return *found.front();
    }
    if (found.size() > 1) {
        fail(Status::not_found, "The ", noun, " name '", name,
             "' is ambiguous. Ask for one of these, as it is written here:", listing(found));
    }
    fail(Status::not_found, "The module has no ", noun, " named '", name, "'. ", advice,
         items.empty() ? concat("It has no ", noun, "s at all.") : "It has:", listing(all));
}

/// A template or inline entity is in each unit that uses it, and the linker keeps one.
template <class Item>
void append_new(std::vector<Item>& whole, std::vector<Item>& part) {
    std::unordered_set<std::string> known;
    for (const Item& item : whole) {
        known.insert(item.symbol);
    }
    for (Item& item : part) {
        if (!known.contains(item.symbol)) {
            whole.push_back(std::move(item));
        }
    }
}

/// A kernel's types and its use of limits come from different builds of it.
void add_limit_use(std::vector<Signature>& whole, const std::vector<Signature>& part) {
    std::unordered_map<std::string_view, LimitUse> uses;
    for (const Signature& kernel : part) {
        uses.emplace(kernel.symbol, kernel.limit_use);
    }
    for (Signature& kernel : whole) {
        const LimitUse added = uses[kernel.symbol];
        kernel.limit_use.grows_stack |= added.grows_stack;
        kernel.limit_use.allocates |= added.allocates;
        kernel.limit_use.prints_in_each_thread |= added.prints_in_each_thread;
    }
}

} // namespace

std::string to_string(const Signature& signature) {
    return concat(signature.name, '(', parameter_lists(signature).front(), ')');
}

std::string plain_name(std::string_view symbol) {
    return demangle(symbol).name;
}

const Signature& find_kernel(const Signatures& signatures, std::string_view name) {
    const bool may_be_template = signatures.kernels.empty() || name.find('<') != name.npos;
    return find_named(signatures.kernels, name, "kernel",
                      may_be_template ? "A template kernel exists only if it is instantiated, in "
                                        "the source or by name in the compile options. "
                                      : "");
}

std::vector<std::string> keys_of_kernel(const Signature& kernel) {
    std::vector<std::string> keys = {kernel.symbol};
    const std::string name = compact(kernel.name);
    add_endings(name, keys);
    add_endings(name.substr(0, name.find('<')), keys);
    for (const std::string& alias : kernel.aliases) {
        add_endings(compact(alias), keys);
    }
    return keys;
}

std::vector<std::string> keys_of_name(std::string_view name) {
    const std::string wanted = compact(name);
    std::vector<std::string> keys = {std::string(name), wanted};
    for (auto list = wanted.find('('); list != wanted.npos; list = wanted.find('(', list + 1)) {
        keys.push_back(wanted.substr(0, list));
    }
    return keys;
}

const Signature* choose_kernel(std::span<const Signature* const> candidates,
                               std::string_view name) {
    const std::vector<const Signature*> found = best_fits(candidates, name);
    return found.size() == 1 ? found.front() : nullptr;
}

const Variable& find_variable(const Signatures& signatures, std::string_view name) {
    return find_named(signatures.variables, name, "variable", "");
}

const ImageReference& find_reference(const Signatures& signatures, std::string_view name) {
    return find_named(signatures.references, name, "texture or surface reference", "");
}

void merge(Signatures& whole, Signatures part) {
    std::ranges::move(part.types, std::back_inserter(whole.types));
    add_limit_use(whole.kernels, part.kernels);
    append_new(whole.kernels, part.kernels);
    append_new(whole.variables, part.variables);
    merge(whole.references, std::move(part.references));
}

} // namespace gx::reflect
