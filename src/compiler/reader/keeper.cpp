#include "compiler/reader/keeper.hpp"

#include "base/text.hpp"
#include "compiler/reader/host_members.hpp"

#include <charconv>

namespace gx::compiler {
namespace {

using Form = Declaration::Form;
using enum Declaration::Trait;

constexpr std::string_view body_label = "gx-body-";
constexpr std::string_view whole_label = "gx-whole-";
constexpr std::string_view device_label = "gx-device";

/// Its errors are its class's, which cannot be laid out without it.
bool is_data_member(const Declaration& declaration) {
    const bool holds_data = declaration.form == Form::variable || declaration.has(has_variables) ||
                            (declaration.has(is_class) && declaration.names.empty());
    return declaration.parent && holds_data && !declaration.has(is_static | is_friend);
}

bool can_lose_body(const Declaration& declaration) {
    return declaration.form == Form::function || declaration.has(is_class);
}

} // namespace

bool is_device_only(const Declaration& declaration) {
    const bool has_space = declaration.has(global) ||
                           (declaration.has(device) && !declaration.has(host)) ||
                           (declaration.form == Form::variable && declaration.has(image));
    return has_space || declaration.form == Form::broken;
}

std::optional<std::pair<std::size_t, Cut>> cut_for_label(std::string_view file) {
    const bool is_body = file.starts_with(body_label);
    if (!is_body && !file.starts_with(whole_label)) {
        return std::nullopt;
    }
    file.remove_prefix(is_body ? body_label.size() : whole_label.size());
    std::size_t index = 0;
    std::from_chars(file.data(), file.data() + file.size(), index);
    return std::pair(index, is_body ? Cut::body : Cut::whole);
}

bool is_host_only(const Declaration& declaration) {
    if (declaration.has(device | global | compile_time)) {
        return false;
    }
    if (declaration.form == Form::function) {
        return !declaration.has(defaulted | deleted);
    }
    const bool has_value = !declaration.has(is_extern) || declaration.has(initialized);
    return declaration.form == Form::variable && !is_data_member(declaration) &&
           !declaration.has(image | is_friend) && !(declaration.has(constant) && has_value);
}

Keeper::Keeper(const Code& code, const Outline& outline, const SelectionRules& rules, Labels labels)
    : code_(code), all_(outline.declarations), rules_(rules), labels_(labels), edits_(code) {
    for (const Declaration& declaration : all_) {
        edits_.drop(declaration.parent ? TokenRange() : declaration.tokens);
        if (declaration.has(global)) {
            kernels_.insert(declaration.name());
            note_scopes_in(declaration.tokens);
        }
        if (declaration.parent && code_[declaration.specifiers] == "using" &&
            code_[declaration.name_place - 1] == "::") {
            inherited_names_.insert(declaration.name());
        }
        const bool is_special_case = code_[declaration.name_place + 1] == "<";
        if (declaration.has(is_class) && !is_special_case && cut_of(declaration) != Cut::none) {
            cut_classes_.insert(declaration.name());
        }
    }
    find_tests_of_types();
}

/// Traits ask "sizeof(test<T>(0))" of functions that are never defined, and so need no space.
void Keeper::find_tests_of_types() {
    for (std::size_t place = 0; place < code_.size(); ++place) {
        if (code_[place + 1] == "(" && is_one_of(code_[place], "sizeof decltype")) {
            tests_of_types_.insert(code_[place + 2]);
        }
    }
    for (const Declaration& declaration : all_) {
        if (declaration.form == Form::function && !declaration.body.is_empty()) {
            tests_of_types_.erase(declaration.name());
        }
    }
}

void Keeper::keep(const Declaration& declaration) {
    keep(declaration, device_label);
}

Cut Keeper::cut_of(const Declaration& declaration) const {
    const auto found = rules_.cuts.find(declaration.original);
    return found == rules_.cuts.end() ? Cut::none : found->second;
}

bool Keeper::is_for_host(const Declaration& declaration) const {
    const bool is_unmarked = !declaration.has(host) && declaration.name() != "main";
    const bool is_harmless = declaration.parent && declaration.form == Form::function &&
                             !declaration.has(is_virtual) &&
                             is_empty_special_member(code_, declaration);
    const bool is_test = declaration.form == Form::function &&
                         declaration.has(templated | is_static) &&
                         tests_of_types_.contains(declaration.name());
    return is_host_only(declaration) && !is_harmless && !is_test &&
           !(rules_.is_device_by_default && is_unmarked);
}

bool Keeper::instantiates_kernel(const Declaration& declaration) const {
    return declaration.form == Form::function && declaration.has(instantiation) &&
           !declaration.has(device | host) && kernels_.contains(declaration.name());
}

bool Keeper::goes_with_cut_class(const Declaration& declaration) const {
    const bool is_mere_name = declaration.form == Form::type && declaration.body.is_empty();
    return declaration.has(qualified) ? cut_classes_.contains(declaration.owner)
                                      : is_mere_name && is_used_as_scope(declaration) &&
                                            cut_classes_.contains(declaration.name());
}

void Keeper::keep(const Declaration& declaration, std::string_view outer_label) {
    const Cut cut = cut_of(declaration);
    const bool is_member_function = declaration.parent && declaration.form == Form::function;
    if (is_member_function && (is_for_host(declaration) || cut == Cut::whole ||
                               (cut == Cut::body && is_special_member(declaration)))) {
        // Its name must still hide a base's function, and be there for a using-declaration.
        const bool has_bases = code_[all_[*declaration.parent].body.first] != "{";
        if (has_bases || inherited_names_.contains(declaration.name())) {
            keep_name_of_host_member(declaration, edits_);
        }
        return stand_in_for_host_member(code_, declaration, edits_);
    }
    const bool is_deleted_earlier = cut != Cut::none && &all_[declaration.original] != &declaration;
    if (cut == Cut::whole || is_deleted_earlier ||
        (declaration.parent && !is_data_member(declaration) && is_for_host(declaration))) {
        return edits_.drop(declaration.tokens);
    }

    edits_.keep(declaration.tokens);
    const std::string head =
        label_for(declaration, outer_label,
                  can_lose_body(declaration) || cut != Cut::none ? Cut::whole : Cut::body);
    const std::string body = label_for(declaration, outer_label, Cut::body);
    if (cut == Cut::body && !can_lose_body(declaration)) {
        leave_only_names(declaration);
    } else if (declaration.form == Form::function) {
        adapt_function(declaration, cut);
    } else if (declaration.form == Form::variable) {
        adapt_variable(declaration);
    } else if (declaration.form == Form::type) {
        adapt_type(declaration, cut, body);
    }
    if (labels_ == Labels::cuts) {
        edits_.label_before(declaration.tokens.first, head);
        if (!declaration.body.is_empty() && cut == Cut::none) {
            edits_.label_before(declaration.body.first, body);
        }
        edits_.label_after(declaration.tokens.end - 1, outer_label);
    }
}

std::string Keeper::label_for(const Declaration& declaration, std::string_view outer_label,
                              Cut cure) const {
    if (is_data_member(declaration)) {
        return std::string(outer_label);
    }
    // Without a specialization of a constant, the general template would give the value.
    const bool is_required = is_device_only(declaration) || instantiates_kernel(declaration) ||
                             (declaration.has(specialization) && !can_lose_body(declaration));
    return is_required ? std::string(device_label)
                       : concat(cure == Cut::body ? body_label : whole_label, declaration.original);
}

/// As incomplete types, they still hide the same names of a base class or an outer namespace.
void Keeper::leave_only_names(const Declaration& declaration) {
    edits_.drop(declaration.tokens);
    for (const std::string_view name : declaration.names) {
        edits_.insert_before(declaration.tokens.first,
                             declaration.has(qualified) ? "" : concat("struct ", name, ';'));
    }
}

void Keeper::adapt_function(const Declaration& function, Cut cut) {
    if (instantiates_kernel(function) && !function.has(global)) {
        edits_.insert_before(function.specifiers, "__global__");
    } else if (function.has(implied_space)) {
        edits_.insert_before(function.specifiers,
                             function.has(host) ? "__host__ __device__" : "__device__");
    } else if (!function.has(device | global) && (function.has(host) || !function.has(defaulted))) {
        edits_.insert_before(function.specifiers, "__device__");
    }
    if (cut == Cut::body) {
        const std::size_t end = function.tokens.end;
        edits_.replace({function.body.is_empty() ? end - 1 : function.body.first, end},
                       "= delete;");
    }
}

void Keeper::adapt_variable(const Declaration& variable) {
    if (variable.has(image) && !variable.parent) {
        // Like a texture reference, it is then one variable for all the units that declare it.
        drop_storage_words(variable);
        edits_.insert_before(variable.specifiers,
                             rules_.is_relocatable ? "inline __constant__" : "__constant__");
    } else if (variable.has(constant) && variable.has(initialized) &&
               !variable.has(device | compile_time | indirect | is_extern | qualified) &&
               !is_data_member(variable)) {
        // nvcc works out "const float b = -a;" while compiling, and NVRTC does only if told to.
        edits_.insert_before(variable.specifiers, "constexpr");
    }
}

void Keeper::adapt_type(const Declaration& type, Cut cut, std::string_view label) {
    const bool has_host_variables =
        type.has(has_variables) && !type.parent && !type.has(device | constant | compile_time);
    if (has_host_variables) {
        drop_storage_words(type);
        edits_.drop({type.body.end, type.tokens.end - 1});
    }
    if (cut == Cut::body && is_used_as_scope(type)) {
        return turn_into_namespace(type);
    }
    if (cut == Cut::body) {
        const bool has_tag = type.name_place < type.body.first && !type.names.empty();
        return edits_.replace(type.body, has_tag ? "" : concat("__gx_host_", type.original));
    }
    for (const std::size_t member : type.members) {
        keep(all_[member], label);
    }
}

bool Keeper::is_used_as_scope(const Declaration& type) const {
    return !type.parent && !type.has(templated | specialization | is_typedef | qualified) &&
           scopes_.contains(type.name());
}

/// Kernels often take a small struct that is declared inside a large class of the host's.
void Keeper::turn_into_namespace(const Declaration& type) {
    edits_.replace(type.tokens, concat("namespace ", type.name(), " {"));
    for (const std::size_t index : type.members) {
        const Declaration& member = all_[index];
        const bool stands_alone = member.form == Form::type
                                      ? !is_data_member(member) || !member.names.empty()
                                      : member.has(is_static);
        if (stands_alone && !member.has(is_friend) && !is_for_host(member)) {
            keep(member, device_label);
            edits_.drop({member.has(has_variables) ? member.body.end : member.tokens.end,
                         member.tokens.end - 1});
        }
    }
    edits_.insert_after(type.tokens.end - 1, "}");
}

void Keeper::note_scopes_in(TokenRange range) {
    for (std::size_t place = range.first; place < range.end; ++place) {
        if (code_[place + 1] == "::") {
            scopes_.insert(code_[place]);
        }
    }
}

void Keeper::drop_storage_words(const Declaration& declaration) {
    const std::size_t end =
        declaration.body.is_empty() ? declaration.name_place : declaration.body.first;
    for (std::size_t place = declaration.specifiers; place < end; ++place) {
        if (is_one_of(code_[place], "static extern const __device__")) {
            edits_.drop({place, place + 1});
        }
    }
}

} // namespace gx::compiler
