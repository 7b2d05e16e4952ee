#include "ptx/parse.hpp"

#include "ptx/grammar.hpp"

#include <charconv>
#include <utility>

namespace gx::ptx {
namespace {

/// The number that `text` starts with, or 0.
std::uint32_t leading_number(std::string_view text) {
    std::uint32_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

/// Only quotes and backslashes are escaped: a Windows path may have bare backslashes.
std::string unquote(std::string_view literal) {
    std::string text;
    for (std::size_t index = 1; index + 1 < literal.size(); ++index) {
        if (literal[index] == '\\' && (literal[index + 1] == '\\' || literal[index + 1] == '"')) {
            ++index;
        }
        text += literal[index];
    }
    return to_valid_utf8(text);
}

class ModuleParser {
public:
    ModuleParser(std::string_view text, Bodies bodies) : lexer_(text), bodies_(bodies) {}

    Module parse() {
        parse_header();
        while (!lexer_.at(Token::Kind::end)) {
            parse_directive();
        }
        module_.sections = sections_.finish();
        return std::move(module_);
    }

private:
    void parse_header() {
        lexer_.expect(".version");
        const std::string_view version = lexer_.expect(Token::Kind::number, "a version");
        module_.version_major = leading_number(version);
        module_.version_minor = leading_number(version.substr(version.find('.') + 1));
        lexer_.expect(".target");
        do {
            const std::string_view word = lexer_.expect(Token::Kind::name, "a target");
            if (word.starts_with("sm_") || word.starts_with("compute_")) {
                module_.target = word;
                module_.architecture = leading_number(word.substr(word.find('_') + 1));
            }
        } while (lexer_.accept(","));
    }

    void parse_directive() {
        if (lexer_.accept(".address_size")) {
            module_.address_size = parse_count(lexer_);
        } else if (lexer_.accept(".file")) {
            parse_file();
        } else if (lexer_.accept(".section")) {
            sections_.read(lexer_);
        } else if (lexer_.accept(".alias")) {
            Alias& alias = module_.aliases.emplace_back();
            alias.name = lexer_.expect(Token::Kind::name, "a name");
            lexer_.expect(",");
            alias.target = lexer_.expect(Token::Kind::name, "a name");
        } else if (!lexer_.accept(";")) {
            parse_declaration(parse_linkage());
        }
    }

    void parse_file() {
        const std::uint32_t index = parse_count(lexer_);
        module_.files[index] = unquote(lexer_.expect(Token::Kind::string, "a file's name"));
        while (lexer_.accept(",")) {
            lexer_.expect(Token::Kind::number, "a time or a size");
        }
    }

    Linkage parse_linkage() {
        if (lexer_.accept(".visible")) {
            return Linkage::visible;
        }
        if (lexer_.accept(".extern")) {
            return Linkage::external;
        }
        if (lexer_.accept(".weak")) {
            return Linkage::weak;
        }
        return lexer_.accept(".common") ? Linkage::common : Linkage::internal;
    }

    void parse_declaration(Linkage linkage) {
        if (lexer_.at(".entry") || lexer_.at(".func")) {
            parse_function(linkage);
        } else if (at_state_space(lexer_)) {
            for (Variable& variable : parse_variables(lexer_, linkage)) {
                module_.variables.push_back(std::move(variable));
            }
        } else if (lexer_.at(".pragma") || lexer_.at(".loc") ||
                   (bodies_ == Bodies::skip && lexer_.at(Token::Kind::directive))) {
            skip_directive();
        } else {
            lexer_.expected("a directive such as .entry or .global");
        }
    }

    /// Passes over a directive and what follows it on its line, to a semicolon or a block's end.
    void skip_directive() {
        const std::uint32_t line = lexer_.next().line;
        while (lexer_.line() == line && !lexer_.at(Token::Kind::end) && !lexer_.at("{")) {
            if (lexer_.next().text == ";") {
                return;
            }
        }
        if (lexer_.at("{")) {
            lexer_.skip_block();
        }
    }

    void parse_function(Linkage linkage) {
        Function& function = module_.functions.emplace_back();
        function.line = lexer_.line();
        function.linkage = linkage;
        function.is_entry = lexer_.next().text == ".entry";
        function.results = parse_parameters(lexer_);
        function.name = lexer_.expect(Token::Kind::name, "a function's name");
        function.parameters = parse_parameters(lexer_);
        while (lexer_.at(Token::Kind::directive) && !at_declaration()) {
            parse_tuning(function);
        }
        function.is_defined = lexer_.at("{");
        if (!function.is_defined) {
            lexer_.expect(";");
        } else if (bodies_ == Bodies::skip) {
            lexer_.skip_block();
        } else {
            parse_body(lexer_, function);
        }
    }

    bool at_declaration() const {
        return lexer_.at(".entry") || lexer_.at(".func") || at_state_space(lexer_);
    }

    void parse_tuning(Function& function) {
        const std::string_view directive = lexer_.next().text;
        if (directive == ".maxntid") {
            function.max_threads = parse_extent();
        } else if (directive == ".reqntid") {
            function.required_threads = parse_extent();
        } else if (directive == ".reqnctapercluster") {
            function.cluster = parse_extent();
        } else {
            while (lexer_.at(Token::Kind::number) || lexer_.at(Token::Kind::string) ||
                   lexer_.at(",")) {
                lexer_.next();
            }
            if (directive == ".pragma") {
                lexer_.expect(";");
            }
        }
    }

    Extent parse_extent() {
        Extent extent{parse_count(lexer_), 1, 1};
        for (std::size_t axis = 1; axis < extent.size() && lexer_.accept(","); ++axis) {
            extent[axis] = parse_count(lexer_);
        }
        return extent;
    }

    Lexer lexer_;
    Bodies bodies_;
    Module module_;
    SectionReader sections_;
};

} // namespace

Module parse(std::string_view text, Bodies bodies) {
    if (text.size() > max_text_bytes) {
        fail_at(1, "the text is ", ByteSize{text.size()}, ", over the limit of ",
                ByteSize{max_text_bytes}, ".");
    }
    return ModuleParser(text.substr(0, text.find('\0')), bodies).parse();
}

} // namespace gx::ptx
