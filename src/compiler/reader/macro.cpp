#include "compiler/reader/macro.hpp"

#include <unordered_map>

namespace gx::compiler {
namespace {

using ParameterPlaces = std::unordered_map<std::string_view, std::size_t>;

/// Reads from the "(" to the ")", and leaves the body in `tokens`.
ParameterPlaces read_parameters(std::span<const Token>& tokens, Macro& macro) {
    ParameterPlaces places;
    std::size_t index = 1;
    for (; index < tokens.size() && tokens[index].text != ")"; ++index) {
        if (tokens[index].kind == TokenKind::word) {
            places[tokens[index].text] = macro.parameter_count++;
        } else if (tokens[index].text == "...") {
            macro.is_variadic = true;
            if (tokens[index - 1].kind != TokenKind::word) {
                places["__VA_ARGS__"] = macro.parameter_count++;
            }
        }
    }
    tokens = tokens.subspan(std::min(index + 1, tokens.size()));
    return places;
}

std::vector<Macro::Part> read_body(std::span<const Token> tokens, const ParameterPlaces& places) {
    std::vector<Macro::Part> body;
    Macro::Part part;
    int optional_depth = 0;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view text = tokens[index].text;
        const bool is_last = index + 1 == tokens.size();
        if (optional_depth > 0 && (text == "(" || text == ")")) {
            optional_depth += text == "(" ? 1 : -1;
            if (optional_depth == 0) {
                continue;
            }
        }
        if (text == "__VA_OPT__" && !is_last) {
            optional_depth = 1;
            ++index;
        } else if (text == "##" && !body.empty()) {
            body.back().joins_next = part.joins_previous = true;
        } else if (text == "#" && !is_last && places.contains(tokens[index + 1].text)) {
            part.is_quoted = true;
        } else {
            if (const auto place = places.find(text); place != places.end()) {
                part.parameter = place->second;
            }
            part.token = tokens[index];
            part.needs_rest = optional_depth > 0;
            body.push_back(part);
            part = {};
        }
    }
    return body;
}

} // namespace

Macro::Macro(std::span<const Token> definition) {
    std::span<const Token> rest = definition.subspan(1);
    takes_arguments = !rest.empty() && rest[0].text == "(" && definition[0].touches(rest[0].text);
    const ParameterPlaces places =
        takes_arguments ? read_parameters(rest, *this) : ParameterPlaces();
    body = read_body(rest, places);
}

} // namespace gx::compiler
