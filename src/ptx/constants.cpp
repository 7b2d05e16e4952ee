#include "ptx/grammar.hpp"

#include <bit>
#include <charconv>
#include <limits>

namespace gx::ptx {
namespace {

template <class Number, class... Base>
Number read_digits(const Token& token, std::string_view digits, Base... base) {
    Number value{};
    const auto [stop, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
    if (error != std::errc() || stop != digits.data() + digits.size()) {
        fail_at(token.line, excerpt(token.text), " is not a number that fits 64 bits.");
    }
    return value;
}

Constant parse_literal(Lexer& lexer) {
    const Token token = lexer.peek();
    std::string_view text = lexer.expect(Token::Kind::number, "a number");
    const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
    if ((prefix == 'f' && text.size() == 10) || (prefix == 'd' && text.size() == 18)) {
        return {prefix == 'f' ? Constant::Kind::float32 : Constant::Kind::float64,
                read_digits<std::uint64_t>(token, text.substr(2), 16)};
    }
    if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
        return {Constant::Kind::float64,
                std::bit_cast<std::uint64_t>(read_digits<double>(token, text))};
    }
    if (text.back() == 'U') {
        text.remove_suffix(1);
    }
    int base = text[0] == '0' ? 8 : 10;
    if (prefix == 'x' || prefix == 'b') {
        base = prefix == 'x' ? 16 : 2;
        text.remove_prefix(2);
    }
    return {Constant::Kind::integer, read_digits<std::uint64_t>(token, text, base)};
}

std::uint64_t integer_of(const Lexer& lexer, Constant constant) {
    if (constant.kind != Constant::Kind::integer) {
        fail_at(lexer.line(), "an integer is needed here.");
    }
    return constant.bits;
}

Constant negate(Constant value) {
    switch (value.kind) {
    case Constant::Kind::integer: value.bits = 0 - value.bits; break;
    case Constant::Kind::float32: value.bits ^= std::uint64_t{1} << 31; break;
    case Constant::Kind::float64: value.bits ^= std::uint64_t{1} << 63; break;
    }
    return value;
}

Constant parse_unary(Lexer& lexer) {
    if (!lexer.at(Token::Kind::symbol)) {
        if (lexer.accept("WARP_SZ")) {
            return {.bits = 32};
        }
        return parse_literal(lexer);
    }
    const Lexer::Nesting nesting(lexer);
    if (lexer.accept("-")) {
        return negate(parse_unary(lexer));
    }
    if (lexer.accept("+")) {
        return parse_unary(lexer);
    }
    if (lexer.accept("~")) {
        return {.bits = ~integer_of(lexer, parse_unary(lexer))};
    }
    if (lexer.accept("!")) {
        return {.bits = integer_of(lexer, parse_unary(lexer)) == 0 ? 1U : 0U};
    }
    if (!lexer.accept("(")) {
        lexer.expected("a number");
    }
    const Constant value = parse_constant(lexer);
    lexer.expect(")");
    return value;
}

/// How tightly a binary operator binds, or 0 for any other token.
int precedence_of(const Token& token) {
    if (token.kind != Token::Kind::symbol) {
        return 0;
    }
    switch (token.text[0]) {
    case '|': return 1;
    case '^': return 2;
    case '&': return 3;
    case '<':
    case '>': return token.text.size() == 2 ? 4 : 0;
    case '+':
    case '-': return 5;
    case '*':
    case '/':
    case '%': return 6;
    default: return 0;
    }
}

std::uint64_t evaluate(const Token& operation, std::uint64_t a, std::uint64_t b) {
    const auto signed_a = static_cast<std::int64_t>(a);
    const auto signed_b = static_cast<std::int64_t>(b);
    switch (operation.text[0]) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a << (b & 63);
    case '>': return static_cast<std::uint64_t>(signed_a >> (b & 63));
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default: break;
    }
    if (b == 0) {
        fail_at(operation.line, "a constant is divided by zero.");
    }
    if (operation.text == "%") {
        return a % b;
    }
    return signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b);
}

Constant parse_binary(Lexer& lexer, int weakest) {
    Constant left = parse_unary(lexer);
    while (precedence_of(lexer.peek()) >= weakest) {
        const Token operation = lexer.next();
        const Constant right = parse_binary(lexer, precedence_of(operation) + 1);
        left.bits = evaluate(operation, integer_of(lexer, left), integer_of(lexer, right));
    }
    return left;
}

} // namespace

Constant parse_constant(Lexer& lexer) {
    return parse_binary(lexer, 1);
}

std::uint32_t parse_count(Lexer& lexer) {
    const std::uint32_t line = lexer.line();
    const std::uint64_t value = integer_of(lexer, parse_literal(lexer));
    if (value > std::numeric_limits<std::uint32_t>::max()) {
        fail_at(line, value, " does not fit 32 bits.");
    }
    return static_cast<std::uint32_t>(value);
}

std::uint64_t parse_offset(Lexer& lexer) {
    return lexer.at("+") || lexer.at("-") ? integer_of(lexer, parse_constant(lexer)) : 0;
}

void append_little_endian(std::vector<std::uint8_t>& bytes, std::uint64_t value,
                          std::uint32_t size) {
    for (std::uint32_t index = 0; index < size; ++index) {
        bytes.push_back(static_cast<std::uint8_t>(value));
        value >>= 8;
    }
}

} // namespace gx::ptx
