#include "compiler/reader/parameters.hpp"

#include "base/text.hpp"
#include "compiler/reader/keywords.hpp"

namespace gx::compiler {
namespace {

/// The name is the last word, if a type comes before it.
std::optional<std::size_t> find_parameter_name(const Code& code, TokenRange tokens) {
    std::optional<std::size_t> name;
    bool has_type = false;
    for (std::size_t place = tokens.first; place < tokens.end; place = code.after(place)) {
        const std::string_view word = code[place];
        if (!code.is_word(place) || traits_of_keyword(word) || word == "struct") {
            continue;
        }
        const bool is_of_type = !has_type || is_type_keyword(word) || code[place - 1] == "::";
        name = is_of_type ? std::nullopt : std::optional(place);
        has_type = true;
    }
    return name;
}

} // namespace

std::vector<Parameter> parameters_of(const Code& code, const Declaration& function) {
    std::vector<Parameter> parameters;
    const std::size_t end = function.parameters.end - 1;
    for (std::size_t place = function.parameters.first + 1; place < end; ++place) {
        Parameter parameter{{place, place}};
        for (; place < end && code[place] != ","; place = code.after(place)) {
            parameter.has_default |= code[place] == "=";
            parameter.tokens.end = parameter.has_default ? parameter.tokens.end : code.after(place);
        }
        parameter.name = find_parameter_name(code, parameter.tokens);
        if (code[parameter.tokens.first] != "void" || place != parameter.tokens.first + 1) {
            parameters.push_back(parameter);
        }
    }
    return parameters;
}

std::string identity_of(const Code& code, const Declaration& function) {
    std::string identity =
        concat(function.owner, code[function.name_place - 1] == "~" ? "::~" : "::");
    for (std::size_t place = function.name_place; place < function.parameters.first; ++place) {
        identity += code[place];
    }
    for (const Parameter& parameter : parameters_of(code, function)) {
        identity += ',';
        for (std::size_t place = parameter.tokens.first; place < parameter.tokens.end; ++place) {
            identity += place == parameter.name ? "" : code[place];
        }
    }
    return identity + (code[function.parameters.end] == "const" ? " const" : "");
}

} // namespace gx::compiler
