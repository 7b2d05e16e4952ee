#include "ptx/grammar.hpp"

#include <utility>

namespace gx::ptx {

void SectionReader::read(Lexer& lexer) {
    if (!lexer.at(Token::Kind::directive) && !lexer.at(Token::Kind::name)) {
        lexer.expected("a section's name");
    }
    const std::string_view name = lexer.next().text;
    Section& section = sections_[name];
    labels_.emplace(name, 0);
    lexer.expect("{");
    while (!lexer.accept("}")) {
        if (lexer.at(Token::Kind::name)) {
            labels_[lexer.next().text] = section.bytes.size();
            lexer.expect(":");
            continue;
        }
        const Type type =
            lexer.at(Token::Kind::directive) ? type_named(lexer.peek().text.substr(1)) : Type::none;
        if (type < Type::b8 || type > Type::b64) {
            lexer.expected("a label, or data such as .b8");
        }
        lexer.next();
        do {
            read_value(lexer, section, size_of(type));
        } while (lexer.accept(","));
    }
}

void SectionReader::read_value(Lexer& lexer, Section& section, std::uint32_t size) {
    std::uint64_t value = 0;
    if (lexer.at(Token::Kind::name) || lexer.at(Token::Kind::directive)) {
        Use use{&section,
                {.offset = section.bytes.size(), .symbol = lexer.next().text, .size = size}};
        if (!lexer.accept("-")) {
            use.reference.addend = parse_offset(lexer);
        } else if (lexer.at(Token::Kind::name)) {
            use.subtracted = lexer.next().text;
        } else {
            use.reference.addend = 0 - parse_constant(lexer).bits;
        }
        uses_.push_back(use);
    } else {
        value = parse_constant(lexer).bits;
    }
    append_little_endian(section.bytes, value, size);
}

std::map<std::string_view, Section> SectionReader::finish() {
    for (const auto& [section, reference, subtracted] : uses_) {
        std::uint64_t value = reference.addend;
        if (const auto label = labels_.find(reference.symbol); label != labels_.end()) {
            value += label->second;
        } else {
            section->references.push_back(reference);
        }
        if (const auto label = labels_.find(subtracted); label != labels_.end()) {
            value -= label->second;
        }
        for (std::uint32_t index = 0; index < reference.size; ++index) {
            section->bytes[reference.offset + index] =
                static_cast<std::uint8_t>(value >> 8 * index);
        }
    }
    return std::move(sections_);
}

} // namespace gx::ptx
