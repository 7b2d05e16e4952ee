#include "compiler/host_code/used_names.hpp"

#include <unordered_map>

namespace gx::compiler {

UsedNames::UsedNames(const Code& code, const Outline& outline, const Edits& edits) {
    std::unordered_map<std::string_view, std::size_t> first_uses;
    for (std::size_t place = 0; place < code.size(); ++place) {
        const std::string_view word = code[place];
        if (!edits.is_kept(place) || !code.is_word(place)) {
            continue;
        }
        if (first_uses.try_emplace(word, place).second) {
            words.insert(word);
        }
        if (!code.follows_dot(place) && is_one_of(code[place + 1], "( <")) {
            applied.insert(word);
        }
        if (code[place + 1] == "<" && code.after(place + 1) != place + 2) {
            templates.insert(word);
        }
        if (code[place - 1] == "::" && code[place - 2] == "std" && code[place - 4] != "cuda") {
            in_std.insert(word);
        }
        opens_std |= word == "std" && code[place - 1] == "namespace" && code[place + 1] == ";";
    }
    for (const Declaration& declaration : outline.declarations) {
        const bool is_global = declaration.scope == 0 && !declaration.parent &&
                               !declaration.has(Declaration::qualified);
        const bool is_borrowed = code[declaration.name_place - 1] == "::";
        if (!is_global || is_borrowed || !edits.is_kept(declaration.name_place)) {
            continue;
        }
        if (declaration.has(Declaration::templated)) {
            own_templates.insert(declaration.name());
        }
        for (const std::string_view name : declaration.names) {
            if (first_uses[name] >= declaration.tokens.first) {
                own.insert(name);
            }
        }
    }
}

} // namespace gx::compiler
