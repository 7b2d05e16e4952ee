#include "compiler/spellings.hpp"

#include "base/error.hpp"
#include "compiler/source/lexer.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace gx::compiler {
namespace {

constexpr std::size_t most_argument_tokens = 200;

/// The tokens from the "<" that `tokens` start with to its ">", or none.
std::span<const Token> template_arguments_at(std::span<const Token> tokens) {
    int depth = 0;
    for (std::size_t index = 0; index < std::min(tokens.size(), most_argument_tokens); ++index) {
        const std::string_view text = tokens[index].text;
        depth += (text == "<" ? 1 : 0) - (text == ">" ? 1 : 0);
        if (depth == 0 || tokens[index].starts_directive() || is_one_of(text, "; { } ##")) {
            return tokens.first(text == ">" && index != 0 ? index + 1 : 0);
        }
    }
    return {};
}

std::string on_one_line(std::span<const Token> tokens) {
    std::string text;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const bool has_space = index != 0 && !tokens[index - 1].touches(tokens[index].text);
        text.append(has_space ? " " : "").append(tokens[index].text);
    }
    return text;
}

/// An instance that is spelled with one of these, as "k<T>" is, means nothing on its own.
std::set<std::string_view> template_parameters_in(std::span<const Token> tokens) {
    std::set<std::string_view> names;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const auto list = template_arguments_at(
            tokens[index].text == "template" ? tokens.subspan(index + 1) : tokens.first(0));
        for (std::size_t each = 2; each + 1 < list.size(); ++each) {
            if (list[each - 1].kind == TokenKind::word && list[each].kind == TokenKind::word &&
                is_one_of(list[each + 1].text, ", > =")) {
                names.insert(list[each].text);
            }
        }
    }
    return names;
}

/// The qualified names of the template kernels, by their own.
std::map<std::string, std::set<std::string>, std::less<>>
templates_of(const reflect::Signatures& all) {
    std::map<std::string, std::set<std::string>, std::less<>> templates;
    for (const reflect::Signature& kernel : all.kernels) {
        if (kernel.name.ends_with('>')) {
            const std::string name = kernel.name.substr(0, kernel.name.find('<'));
            templates[name.substr(name.rfind(':') + 1)].insert(name);
        }
    }
    return templates;
}

std::vector<std::string> unknown_spellings(const reflect::Signatures& signatures,
                                           const Unit& unit) {
    const auto templates = templates_of(signatures);
    std::set<std::string> spellings;
    for (const MemoryFile& file : unit.files()) {
        const std::vector<Token> tokens =
            tokenize(templates.empty() ? "" : std::string_view(file.text));
        const std::set<std::string_view> parameters = template_parameters_in(tokens);
        const auto is_parameter = [&](const Token& token) {
            return parameters.contains(token.text);
        };
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            const auto found = templates.find(tokens[index].text);
            if (found == templates.end()) {
                continue;
            }
            const auto arguments = template_arguments_at(std::span(tokens).subspan(index + 1));
            if (arguments.empty() || std::ranges::any_of(arguments, is_parameter)) {
                continue;
            }
            for (const std::string& name : found->second) {
                spellings.insert(name + on_one_line(arguments));
            }
        }
    }
    std::erase_if(spellings, [&](const std::string& spelling) {
        return attempt([&] { find_kernel(signatures, spelling); });
    });
    return {spellings.begin(), spellings.end()};
}

} // namespace

void add_source_spellings(reflect::Signatures& signatures, const Unit& unit, const Attempt& attempt,
                          Translation translation) {
    // Some name what is local to a function, and are refused.
    translation.instantiations = unknown_spellings(signatures, unit);
    while (!translation.instantiations.empty()) {
        const NvrtcOutput output = attempt.ask(translation, 0);
        add_aliases(signatures, translation.instantiations, output.lowered_names);
        if (remove_refused(translation.instantiations, output.log).empty()) {
            return;
        }
    }
}

} // namespace gx::compiler
