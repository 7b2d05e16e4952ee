#include "compiler/reader/statements.hpp"

namespace gx::compiler {
namespace {

/// A simple statement, or the head of a compound one.
struct Statement {
    TokenRange tokens;
    std::string_view stand_in; ///< What keeps the statements around it in shape, if it is dropped.
};

std::size_t find_mark(const Code& code, TokenRange range, std::string_view marks) {
    while (!range.is_empty() && !is_one_of(code[range.first], marks)) {
        range.first = code.after(range.first);
    }
    return std::min(range.first, range.end);
}

/// Labels are dropped on the way, as is "try": a switch and a handler become plain branches.
std::vector<Statement> split_statements(const Code& code, TokenRange body, Edits& edits) {
    std::vector<Statement> statements;
    for (std::size_t place = body.first; place < body.end;) {
        const std::string_view word = code[place];
        std::size_t end = place + 1;
        if (word == "if" && code[end] == "constexpr") {
            end = code.after(end + 1);
            statements.push_back({{place, end}});
        } else if (is_one_of(word, "if for while switch catch")) {
            end = code.after(end);
            statements.push_back({{place, end}, word == "while" ? "while (0)" : "if (1)"});
        } else if (word == "case" || (code.is_word(place) && code[end] == ":")) {
            end = find_mark(code, {place, body.end}, ":") + 1;
            edits.drop({place, end});
        } else if (word == "try") {
            edits.drop({place, end});
        } else if (!is_one_of(word, "{ } ; else do")) {
            end = find_mark(code, {place, body.end}, "; }");
            statements.push_back({{place, end}, " "});
        }
        place = std::max(end, place + 1);
    }
    return statements;
}

bool declares_any(const Code& code, TokenRange range, const NameSet& names) {
    if (code[range.first] == "using" && code[range.first + 1] == "namespace") {
        return true;
    }
    if (is_one_of(code[range.first], "return delete throw goto")) {
        return false;
    }
    range.first += code[range.first + 1] == "(" && code[range.first] == "for" ? 2 : 0;
    bool is_in_value = false;
    for (std::size_t place = range.first; place < range.end; place = code.after(place)) {
        is_in_value = code[place] == "=" || (is_in_value && code[place] != ",");
        const bool follows_type =
            code.is_word(place - 1) || is_one_of(code[place - 1], "* & > , )");
        if (place != range.first && follows_type && !is_in_value && names.contains(code[place])) {
            return true;
        }
    }
    return false;
}

bool mentions_any(const Code& code, TokenRange range, const NameSet& names) {
    for (std::size_t place = range.first; place < range.end; ++place) {
        if (code.is_word(place) && names.contains(code[place])) {
            return true;
        }
    }
    return false;
}

} // namespace

void keep_statements_about(const NameSet& names, const Code& code, TokenRange body, Edits& edits) {
    const std::vector<Statement> statements = split_statements(code, body, edits);
    // A lambda that mentions one may be generic, and so do nothing until it is called.
    NameSet lambdas;
    const auto is_about_names = [&](TokenRange tokens) {
        return mentions_any(code, tokens, names) || mentions_any(code, tokens, lambdas);
    };
    for (const auto& [tokens, stand_in] : statements) {
        const std::size_t equals = find_mark(code, tokens, "=");
        if (code[equals + 1] == "[" && is_about_names(tokens)) {
            lambdas.insert(code[equals - 1]);
        }
    }
    NameSet needed;
    for (auto statement = statements.rbegin(); statement != statements.rend(); ++statement) {
        const auto [tokens, stand_in] = *statement;
        if (!stand_in.empty() && !is_about_names(tokens) && !declares_any(code, tokens, needed)) {
            edits.replace(tokens, stand_in);
            continue;
        }
        for (std::size_t place = tokens.first; place < tokens.end; ++place) {
            if (code.is_word(place) && edits.is_kept(place)) {
                needed.insert(code[place]);
            }
        }
    }
}

} // namespace gx::compiler
