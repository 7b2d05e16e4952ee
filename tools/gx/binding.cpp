#include "binding.hpp"

#include "names.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace gx::command {
namespace {

/// By GX_TYPE_ value. The numbers with no vector types have no word.
constexpr std::array<std::string_view, GX_TYPE_POINTER> vector_words = {
    "",     "",     "Char",  "Char", "UChar", "Short", "UShort", "Int",
    "UInt", "Long", "ULong", "",     "",      "Float", "Double"};

/// "Float4" for CUDA's float4. Empty for other structs, even if they have the same fields.
std::string vector_name(const gx_layout& type) {
    const Members fields = fields_of(type);
    if (fields.size() < 2 || fields.size() > 4) {
        return {};
    }
    const gx_layout& number = *fields.front().layout;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].layout->number != number.number || fields[i].name != std::string{"xyzw"[i]}) {
            return {};
        }
    }
    const std::string word(vector_words.at(number.number));
    const std::string count = std::to_string(fields.size());
    const bool has_cuda_name =
        type.name == lower_case(word) + count ||
        (word.ends_with("Long") && type.name == lower_case(word) + "long" + count);
    const bool is_tight = type.size == number.size * fields.size();
    return !word.empty() && has_cuda_name && is_tight ? word + count : "";
}

void require_bindable(Kernels kernels) {
    for (const gx_signature* kernel : kernels) {
        const std::string start = "Cannot bind '" + comment_text(kernel->name) + "': ";
        if (kernel->level != GX_SIGNATURE_FULL) {
            throw std::runtime_error(start + "this file does not tell its parameters' types. Bind "
                                             "the source, or a .gxm file from gx build.");
        }
        if (!is_symbol(kernel->symbol)) {
            throw std::runtime_error(start +
                                     "no kernel can have its symbol. Build the file again.");
        }
    }
}

/// A function's static variable is its own affair.
bool is_bindable(const gx_variable* variable) {
    return variable->layout != nullptr && variable->layout->size != 0 &&
           is_symbol(variable->symbol) && !std::string_view(variable->symbol).starts_with("_ZZ");
}

/// A kernel whose template arguments hold an address or a local type goes by its symbol. Programs
/// were written against the methods of that name.
std::string_view naming_text(const gx_signature& kernel) {
    const std::string_view name = kernel.name;
    const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
    const bool is_by_symbol = has("<&") || has(", &") || has("::*") || has(")::") || has("{") ||
                              std::string_view(kernel.symbol).find("L_Z") != name.npos;
    return is_by_symbol && name.ends_with('>') ? kernel.symbol : name;
}

/// Overloads are told apart by their parameters, which lasts as other kernels come and go.
std::string overload_words(const gx_signature& kernel) {
    std::string words(naming_text(kernel));
    for (const gx_member& parameter : parameters_of(kernel)) {
        words += " " + unqualified(parameter.layout->name);
    }
    return words;
}

class Planner {
public:
    explicit Planner(const Dialect& dialect)
        : dialect_(dialect),
          outer_(!dialect.is_cpp, dialect.reserved + " " + dialect.reserved_members) {}

    Binding plan(Kernels kernels, Variables variables) && {
        std::map<std::string_view, int> namesakes;
        for (const gx_signature* kernel : kernels) {
            ++namesakes[naming_text(*kernel)];
        }
        // Methods choose their names first, and members last.
        for (const gx_signature* kernel : kernels) {
            const bool is_overloaded = namesakes[naming_text(*kernel)] > 1;
            const std::string words =
                is_overloaded ? overload_words(*kernel) : std::string(naming_text(*kernel));
            binding_.methods.push_back(
                {member_name(words), comment_text(kernel->text), kernel->symbol});
        }
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            for (const gx_member& parameter : parameters_of(*kernels[i])) {
                binding_.methods[i].parameters.push_back(parameter_slot(parameter));
            }
        }
        for (const gx_variable* variable : variables) {
            add_variable(*variable);
        }
        declare_pointees();
        declare_padding();
        binding_.kernel_array = outer_.invent(dialect_.type_prefix + "KernelArray");
        name_variables(variables);
        name_run_methods();
        name_members();
        return std::move(binding_);
    }

private:
    std::string take(const std::string& name) {
        return dialect_.escape(dialect_.is_cpp && outer_.claim(name) ? name : outer_.invent(name));
    }

    std::string spelled(const std::string& words) const {
        return dialect_.is_cpp ? snake_case(words) : pascal_case(words);
    }

    std::string member_name(const std::string& words) { return take(spelled(words)); }

    void add_variable(const gx_variable& variable) {
        const gx_layout* element = variable.layout;
        while (element->kind == GX_LAYOUT_ARRAY) {
            element = element->element;
        }
        binding_.variables.push_back({
            .comment = comment_text(std::string(variable.name) + ": " + variable.layout->name),
            .symbol = variable.symbol,
            .type = spelling_of(*element),
            .is_array = element != variable.layout,
            .is_const = variable.is_const != 0,
        });
    }

    /// After the types, since `Params params` is how variables are often declared.
    void name_variables(Variables variables) {
        for (std::size_t i = 0; i < variables.size(); ++i) {
            const std::string words = variables[i]->name;
            binding_.variables[i].name = outer_.claim(spelled(words))
                                             ? dialect_.escape(spelled(words))
                                             : member_name(words + " variable");
        }
        for (Variable& variable : binding_.variables) {
            variable.getter = member_name("get " + variable.name);
            variable.setter = member_name("set " + variable.name);
        }
    }

    void name_run_methods() {
        for (Method& method : binding_.methods) {
            if (dialect_.has_run_methods) {
                method.run_name = take("Run" + method.name);
                method.async_name = take(method.run_name + "Async");
            }
        }
    }

    Slot parameter_slot(const gx_member& parameter) {
        const gx_layout& layout = *parameter.layout;
        const gx_layout& type = layout.kind == GX_LAYOUT_POINTER ? *layout.element : layout;
        return {parameter.name, type.size == 0 ? "" : spelling_of(type), parameter.offset, &layout};
    }

    /// The type as it lies in memory. It is declared first, if it needs to be.
    const std::string& spelling_of(const gx_layout& type) {
        if (!spellings_.contains(&type)) {
            std::string spelling = spell(type);
            spellings_.emplace(&type, std::move(spelling));
        }
        return spellings_.at(&type);
    }

    std::string spell(const gx_layout& type) {
        switch (type.kind) {
        case GX_LAYOUT_NUMBER: return dialect_.numbers.at(type.number);
        case GX_LAYOUT_POINTER:
            pointees_.push_back(type.element);
            return dialect_.numbers[GX_TYPE_POINTER];
        case GX_LAYOUT_TEXTURE:
        case GX_LAYOUT_SURFACE: return dialect_.numbers[GX_TYPE_UINT64];
        case GX_LAYOUT_ARRAY:
            return declare_array(spelling_of(*type.element), type.length, type.size);
        case GX_LAYOUT_STRUCT:
            if (const std::string name = vector_name(type); !name.empty() && !dialect_.is_cpp) {
                return dialect_.vector_prefix + name;
            }
            return declare_struct(type);
        default: return declare_struct(type);
        }
    }

    std::string declare_bytes(std::uint64_t count) {
        return declare_array(dialect_.numbers[GX_TYPE_UINT8], count, count);
    }

    /// How much of a type's name its arrays leave out: "TRow" gives "TRowArray2".
    std::size_t prefix_length(const std::string& type) const {
        if (type.starts_with(dialect_.vector_prefix)) {
            return dialect_.vector_prefix.size();
        }
        return type.starts_with(dialect_.type_prefix) ? dialect_.type_prefix.size() : 0;
    }

    std::string declare_array(const std::string& element, std::uint64_t length,
                              std::uint64_t size) {
        const std::string count = std::to_string(length);
        const std::string stem = unqualified(element.substr(prefix_length(element)));
        return declare(element + "[" + count + "]", stem + " array " + count,
                       {.size = size, .element = element, .length = length});
    }

    /// A union, or another type of which only the size is known, becomes a struct of bytes.
    std::string declare_struct(const gx_layout& type) {
        Declaration declaration{
            .comment = comment_text(type.name), .size = type.size, .alignment = type.alignment};
        std::string identity = type.name + std::string(1, '\0') + std::to_string(type.size);
        for (const gx_member& field : fields_of(type)) {
            pad(declaration, field.offset);
            const std::string& spelling = spelling_of(*field.layout);
            declaration.fields.push_back({field.name, spelling, field.offset, field.layout});
            identity += '\0' + spelling + " " + std::to_string(field.offset) + " " + field.name;
        }
        if (declaration.fields.empty()) {
            declaration.fields.push_back({"Bytes", declare_bytes(type.size), 0, &type, true});
        }
        pad(declaration, type.size);
        return declare(identity, unqualified(type.name), std::move(declaration));
    }

    void pad(Declaration& declaration, std::uint64_t offset) const {
        const std::vector<Slot>& fields = declaration.fields;
        const std::uint64_t end =
            fields.empty() ? 0 : fields.back().offset + fields.back().layout->size;
        if (dialect_.declares_padding && offset > end) {
            declaration.fields.push_back({.offset = end});
        }
    }

    /// Types of one identity are declared once. Others may share a C++ name, having no namespace.
    std::string declare(const std::string& identity, const std::string& words, Declaration type) {
        const auto [entry, is_new] = declared_.try_emplace(identity);
        if (is_new) {
            type.name = take(dialect_.type_prefix + pascal_case(words));
            entry->second = type.name;
            binding_.types.push_back(std::move(type));
        }
        return entry->second;
    }

    /// A list and not recursion, since a chain of pointers may have any length.
    void declare_pointees() {
        for (std::size_t next = 0; next < pointees_.size(); ++next) {
            if (pointees_[next]->size != 0) {
                spelling_of(*pointees_[next]);
            }
        }
    }

    /// Delphi keeps no RTTI for an array type with no name. These choose theirs after all others.
    void declare_padding() {
        std::vector<Declaration> others = std::exchange(binding_.types, {});
        for (Declaration& type : others) {
            std::uint64_t end = type.size;
            for (auto field = type.fields.rbegin(); field != type.fields.rend(); ++field) {
                if (field->layout == nullptr) {
                    const std::string words = "padding " + std::to_string(field->offset) + " to " +
                                              std::to_string(end - 1);
                    field->type = declare(words, words,
                                          {.element = "Byte",
                                           .length = end - field->offset,
                                           .first_index = field->offset});
                }
                end = field->offset;
            }
        }
        std::ranges::move(others, std::back_inserter(binding_.types));
    }

    void name_members() {
        for (Declaration& type : binding_.types) {
            name_slots(type.fields, type.name);
        }
        for (Method& method : binding_.methods) {
            name_slots(method.parameters, dialect_.reserved_parameters);
        }
    }

    /// Members keep their C++ names wherever the language allows it.
    void name_slots(std::vector<Slot>& slots, const std::string& taken) const {
        Scope scope(dialect_.ignores_case, dialect_.reserved + " " + taken);
        for (const Slot& slot : slots) {
            // Pascal and C++ have one space for the names of members and of their types.
            if (dialect_.ignores_case || dialect_.is_cpp) {
                scope.claim(slot.type.substr(slot.type.starts_with('&') ? 1 : 0));
            }
        }
        std::vector<Slot*> renamed;
        for (Slot& slot : slots) {
            if (!scope.claim(slot.name)) {
                renamed.push_back(&slot);
            }
        }
        for (Slot* slot : renamed) {
            const std::string words = slot->layout == nullptr ? "Padding" : slot->name;
            slot->name = scope.invent(pascal_case(words));
        }
        for (Slot& slot : slots) {
            slot.name = dialect_.escape(slot.name);
        }
    }

    const Dialect& dialect_;
    Scope outer_;
    Binding binding_;
    std::unordered_map<const gx_layout*, std::string> spellings_;
    std::map<std::string, std::string> declared_;
    std::vector<const gx_layout*> pointees_;
};

} // namespace

Binding plan_binding(Kernels kernels, const Dialect& dialect) {
    if (kernels.empty()) {
        throw std::runtime_error("There are no kernels to bind. A template kernel needs "
                                 "--instantiate, as in 'scale<float>'.");
    }
    return plan_embedding(kernels, {}, dialect);
}

Binding plan_embedding(Kernels kernels, Variables variables, const Dialect& dialect) {
    require_bindable(kernels);
    // So that the names do not depend on the order in which the compiler wrote the kernels.
    std::vector<const gx_signature*> sorted(kernels.begin(), kernels.end());
    std::ranges::sort(sorted, {}, [](const gx_signature* kernel) {
        return std::pair<std::string_view, std::string_view>(naming_text(*kernel), kernel->symbol);
    });
    std::vector<const gx_variable*> typed;
    std::ranges::copy_if(variables, std::back_inserter(typed), is_bindable);
    std::ranges::sort(typed, {},
                      [](const gx_variable* each) { return std::string_view(each->name); });
    return Planner(dialect).plan(sorted, typed);
}

} // namespace gx::command
