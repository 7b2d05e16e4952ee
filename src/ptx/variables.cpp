#include "ptx/grammar.hpp"
#include "ptx/parse.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace gx::ptx {
namespace {

std::uint64_t checked_size(const Variable& variable, std::uint64_t count, std::uint64_t each) {
    if (each != 0 && count > max_variable_bytes / each) {
        fail_at(variable.line, excerpt(variable.name), " is larger than the limit of ",
                ByteSize{max_variable_bytes}, ".");
    }
    return count * each;
}

std::uint32_t parse_alignment(Lexer& lexer) {
    const std::uint32_t alignment = parse_count(lexer);
    if (!std::has_single_bit(alignment)) {
        fail_at(lexer.line(), "the alignment ", alignment, " is not a power of two.");
    }
    return alignment;
}

void parse_attribute(Lexer& lexer, Variable& variable) {
    lexer.expect("(");
    for (std::size_t depth = 1; depth != 0; lexer.next()) {
        if (lexer.at(Token::Kind::end)) {
            lexer.expected("')'");
        }
        variable.is_managed = variable.is_managed || lexer.at(".managed");
        depth += lexer.at("(") ? 1 : 0;
        depth -= lexer.at(")") ? 1 : 0;
    }
}

/// All that comes before the name.
Variable parse_specifiers(Lexer& lexer) {
    if (!at_state_space(lexer)) {
        lexer.expected("a state space such as .param");
    }
    Variable variable{.line = lexer.line(), .alignment = 0};
    variable.space = *space_named(lexer.next().text.substr(1));
    while (lexer.at(Token::Kind::directive)) {
        const std::string_view word = lexer.next().text.substr(1);
        if (const Type type = type_named(word); type != Type::none) {
            variable.type = type;
        } else if (word == "align") {
            // After .ptr, it speaks of what is pointed to.
            const std::uint32_t alignment = parse_alignment(lexer);
            variable.alignment = variable.is_pointer ? variable.alignment : alignment;
        } else if (word == "v2" || word == "v4") {
            variable.vector_width = word == "v2" ? 2 : 4;
        } else if (word == "attribute") {
            parse_attribute(lexer, variable);
        } else if (word == "ptr") {
            variable.is_pointer = true;
        } else if (!variable.is_pointer) {
            fail_at(variable.line, excerpt(word), " is not a type or an attribute.");
        }
    }
    if (variable.type == Type::none) {
        lexer.expected("a type");
    }
    if (variable.alignment == 0) {
        variable.alignment = size_of(variable.type) * variable.vector_width;
    }
    return variable;
}

/// Reads the name and dimensions. Returns the size of the whole, then of each level inside it.
std::vector<std::uint64_t> parse_declarator(Lexer& lexer, Variable& variable) {
    variable.name = lexer.expect(Token::Kind::name, "a name");
    if (lexer.accept("<")) {
        variable.range = parse_count(lexer);
        lexer.expect(">");
    }
    std::vector<std::uint64_t> sizes;
    while (lexer.accept("[")) {
        if (sizes.size() == max_nesting) {
            fail_at(lexer.line(), "an array has more than ", max_nesting, " dimensions.");
        }
        sizes.push_back(lexer.at("]") ? 0 : parse_constant(lexer).bits);
        lexer.expect("]");
    }
    variable.is_array = !sizes.empty();
    if (variable.vector_width > 1) {
        sizes.push_back(variable.vector_width);
    }
    sizes.push_back(size_of(variable.type));
    for (std::size_t level = sizes.size() - 1; level-- > 0;) {
        sizes[level] = checked_size(variable, sizes[level], sizes[level + 1]);
    }
    variable.size = sizes[0];
    return sizes;
}

void parse_reference(Lexer& lexer, Variable& variable, Reference reference) {
    reference.symbol = lexer.expect(Token::Kind::name, "a name");
    if (reference.symbol == "generic" && lexer.accept("(")) {
        reference.generic = true;
        reference.symbol = lexer.expect(Token::Kind::name, "a name");
        lexer.expect(")");
    }
    reference.addend = parse_offset(lexer);
    variable.references.push_back(reference);
}

void parse_element(Lexer& lexer, Variable& variable, std::uint64_t offset) {
    const std::uint32_t size = size_of(variable.type);
    if (lexer.at(Token::Kind::name)) {
        parse_reference(lexer, variable, {.offset = offset, .size = size});
        return;
    }
    std::uint64_t value = parse_constant(lexer).as(variable.type);
    if (lexer.accept("(")) {
        const auto shift = static_cast<std::uint32_t>(std::countr_zero(value)) % 64;
        if (lexer.at(Token::Kind::name)) {
            parse_reference(lexer, variable, {.offset = offset, .size = 1, .shift = shift});
            value = 0;
        } else {
            value = (parse_constant(lexer).bits & value) >> shift;
        }
        lexer.expect(")");
    }
    std::vector<Run>& runs = variable.data;
    if (runs.empty() || runs.back().offset + runs.back().bytes.size() != offset) {
        runs.push_back({.offset = offset});
    }
    append_little_endian(runs.back().bytes, value, size);
}

/// Returns the offset after the last value.
std::uint64_t parse_initialiser(Lexer& lexer, Variable& variable,
                                std::span<const std::uint64_t> sizes, std::uint64_t start) {
    if (!lexer.accept("{")) {
        parse_element(lexer, variable, start);
        return start + sizes.back();
    }
    const Lexer::Nesting nesting(lexer);
    const auto inner = sizes.size() > 1 ? sizes.subspan(1) : sizes;
    std::uint64_t offset = start;
    while (!lexer.at("}")) {
        const std::uint64_t least_end = lexer.at("{") ? offset + inner[0] : offset;
        offset = std::max(least_end, parse_initialiser(lexer, variable, inner, offset));
        checked_size(variable, offset, 1);
        if (sizes[0] != 0 && offset > start + sizes[0]) {
            fail_at(lexer.line(), excerpt(variable.name), " has too many initial values.");
        }
        if (!lexer.accept(",")) {
            break;
        }
    }
    lexer.expect("}");
    return offset;
}

} // namespace

bool at_state_space(const Lexer& lexer) {
    return lexer.at(Token::Kind::directive) && space_named(lexer.peek().text.substr(1));
}

std::vector<Variable> parse_variables(Lexer& lexer, Linkage linkage) {
    Variable common = parse_specifiers(lexer);
    common.linkage = linkage;
    std::vector<Variable> variables;
    do {
        Variable& variable = variables.emplace_back(common);
        const std::vector<std::uint64_t> sizes = parse_declarator(lexer, variable);
        if (!lexer.accept("=")) {
            continue;
        }
        if (variable.type >= Type::texref && lexer.at("{")) {
            lexer.skip_block();
        } else {
            variable.size = std::max(variable.size, parse_initialiser(lexer, variable, sizes, 0));
        }
    } while (lexer.accept(","));
    lexer.expect(";");
    return variables;
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
    std::vector<Variable> parameters;
    if (!lexer.accept("(") || lexer.accept(")")) {
        return parameters;
    }
    do {
        parse_declarator(lexer, parameters.emplace_back(parse_specifiers(lexer)));
    } while (lexer.accept(","));
    lexer.expect(")");
    return parameters;
}

} // namespace gx::ptx
