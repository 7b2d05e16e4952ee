#pragma once

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

#include <unordered_map>

// The parts of the parser, which only src/ptx uses.

namespace gx::ptx {

/// A constant expression.
Constant parse_constant(Lexer& lexer);

/// One number that fits 32 bits.
std::uint32_t parse_count(Lexer& lexer);

/// The "+8" or "-8" after a symbol, or 0 if there is none.
std::uint64_t parse_offset(Lexer& lexer);

void append_little_endian(std::vector<std::uint8_t>& bytes, std::uint64_t value,
                          std::uint32_t size);

bool at_state_space(const Lexer& lexer);

/// From a state space to the semicolon.
std::vector<Variable> parse_variables(Lexer& lexer, Linkage linkage);

/// A list in parentheses, or nothing if none follows.
std::vector<Variable> parse_parameters(Lexer& lexer);

/// From the opening brace to the closing one.
void parse_body(Lexer& lexer, Function& function);

/// Gathers .section blocks, whose labels may be used before they are defined.
class SectionReader {
public:
    /// From the section's name to the closing brace.
    void read(Lexer& lexer);

    std::map<std::string_view, Section> finish();

private:
    struct Use {
        Section* section;
        Reference reference;
        std::string_view subtracted;
    };

    void read_value(Lexer& lexer, Section& section, std::uint32_t size);

    std::map<std::string_view, Section> sections_;
    std::unordered_map<std::string_view, std::uint64_t> labels_;
    std::vector<Use> uses_;
};

} // namespace gx::ptx
