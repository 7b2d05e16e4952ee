#include "reflect/from_dwarf.hpp"

#include "base/text.hpp"
#include "reflect/probes.hpp"
#include "reflect/validate.hpp"

#include <algorithm>

namespace gx::reflect {
namespace {

using ParameterEntries = std::vector<const dwarf::Entry*>;
using Functions = std::unordered_map<std::string_view, ParameterEntries>;

Functions index_functions(const std::vector<dwarf::Entry>& entries) {
    Functions functions;
    for (const dwarf::Entry& entry : entries) {
        if (entry.tag == dwarf::Tag::subprogram) {
            ParameterEntries parameters = entry.children;
            std::erase_if(parameters, [](const dwarf::Entry* child) {
                return child->tag != dwarf::Tag::formal_parameter;
            });
            functions[entry.linkage_name.empty() ? entry.name : entry.linkage_name] =
                std::move(parameters);
        }
    }
    return functions;
}

const ParameterEntries* parameters_of(const Signature& kernel, const Functions& functions) {
    const auto found = functions.find(kernel.symbol);
    const bool agrees =
        found != functions.end() && found->second.size() == kernel.parameters.size();
    return agrees ? &found->second : nullptr;
}

/// PTX states the true alignment of a struct that is passed by value.
void hint_alignments(const Signature& kernel, const ParameterEntries& entries, TypeHints& hints) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const dwarf::Entry* type = bare_type(entries[index]->type);
        if (type != nullptr && type->tag != dwarf::Tag::enumeration_type) {
            hints.try_emplace(type, TypeHint{kernel.parameters[index].type->alignment});
        }
    }
}

bool agrees_with_ptx(const Type& full, const Type& ptx) {
    const bool is_real = full.number == Number::float32 || full.number == Number::float64;
    return full.size == ptx.size && (ptx.kind != Kind::number || full.number == ptx.number) &&
           (ptx.kind != Kind::bits || !is_real);
}

/// The parameters of an expanded pack all have its name: they become "values0", "values1"...
void number_repeated_names(std::vector<Member>& parameters) {
    for (auto first = parameters.begin(); first != parameters.end();) {
        const auto last = std::find_if(
            first, parameters.end(), [&](const Member& each) { return each.name != first->name; });
        const bool is_pack = last - first > 1 && !first->name.empty();
        for (int index = 0; first != last; ++first, ++index) {
            first->name += is_pack ? concat(index) : "";
        }
    }
}

void raise_to_full(Signature& kernel, const ParameterEntries& entries, DebugTypes& types) {
    std::vector<Member> parameters;
    for (const Member& known : kernel.parameters) {
        const dwarf::Entry& entry = *entries[parameters.size()];
        const Type& type = types.convert(entry.type);
        if (!agrees_with_ptx(type, *known.type)) {
            return;
        }
        parameters.push_back({std::string(entry.name), known.offset, &type});
    }
    number_repeated_names(parameters);
    kernel.parameters = std::move(parameters);
    kernel.level = Level::full;
}

void add_variable_types(std::vector<Variable>& variables, const std::vector<dwarf::Entry>& entries,
                        DebugTypes& types) {
    // Only a variable outside any function has a linkage name.
    std::unordered_map<std::string_view, const dwarf::Entry*> declared;
    for (const dwarf::Entry& entry : entries) {
        if (entry.tag == dwarf::Tag::variable && !entry.linkage_name.empty()) {
            declared[entry.linkage_name] = entry.type;
        }
    }
    for (Variable& variable : variables) {
        if (const auto found = declared.find(variable.symbol); found != declared.end()) {
            variable.type = &types.convert(found->second);
            variable.is_const = is_const(found->second);
        }
    }
}

} // namespace

Reflection add_debug_types(Signatures from_ptx, std::string_view abbreviations,
                           std::string_view info) {
    const std::vector<dwarf::Entry> entries = dwarf::read_entries(abbreviations, info);
    const Functions functions = index_functions(entries);
    TypeHints hints = read_probes(entries);
    for (const Signature& kernel : from_ptx.kernels) {
        if (const ParameterEntries* parameters = parameters_of(kernel, functions)) {
            hint_alignments(kernel, *parameters, hints);
        }
    }
    DebugTypes types(from_ptx, std::move(hints));
    for (Signature& kernel : from_ptx.kernels) {
        if (const ParameterEntries* parameters = parameters_of(kernel, functions)) {
            raise_to_full(kernel, *parameters, types);
        }
    }
    add_variable_types(from_ptx.variables, entries, types);
    validate(from_ptx);
    return {std::move(from_ptx), types.doubts()};
}

} // namespace gx::reflect
