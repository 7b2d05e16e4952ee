#include "compiler/host_code/survey.hpp"

#include "base/text.hpp"
#include "compiler/host_code/flattener.hpp"
#include "compiler/host_code/system_headers.hpp"
#include "compiler/nvrtc/diagnostics.hpp"
#include "compiler/nvrtc/standard_headers.hpp"
#include "platform/toolkit_layout.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace gx::compiler {
namespace {

// The compiler skips an attribute that it does not know, which saves parsing the toolkit's headers.
// nvcc includes the C headers unasked.
constexpr std::string_view survey_start = R"([[gx::skip(
#include <limits.h>
#include <math.h>
#include <stdlib.h>
)";

constexpr std::string_view survey_end = R"(
)]];
#define __gx_text(...) #__VA_ARGS__
#define __gx_value(...) __gx_text(__VA_ARGS__)
)";

bool is_in_capitals(std::string_view word) {
    return word.size() > 2 &&
           std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::optional<std::size_t> number_after(std::string_view message, std::string_view start) {
    const std::string_view digits = text_between(message, start, " ");
    std::size_t number = 0;
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

class Surveyor {
public:
    Surveyor(const Attempt& attempt, const Recipe& recipe)
        : recipe_(recipe), translation_{.headers = system_headers(attempt.has_toolkit_headers())} {
        const MemoryFile& source = recipe.unit.source();
        const std::string directives = add_file(source.text);
        for (const MemoryFile& header : recipe.unit.headers()) {
            translation_.headers.push_back({header.name, add_file(header.text)});
        }
        translation_.source = {source.name, concat(add_platform_macros(), survey_start, directives,
                                                   survey_end, questions(), "#error gx-end\n")};
    }

    const Translation& translation() const { return translation_; }

    Survey read(std::string_view log) const {
        Flattener flattener(pieces_, recipe_.flags.defines);
        std::string failure_log;
        bool is_complete = false;
        for (const Diagnostic& each : read_diagnostics(log)) {
            if (const auto run = number_after(each.message, "directive: gx-run ")) {
                flattener.add_run(*run);
            } else if (each.message.ends_with("directive: gx-missing")) {
                flattener.note_missing_header();
            } else if (const auto macro = text_between(each.message, "\"gx-macro ", "\n");
                       !macro.empty()) {
                flattener.add_known_macro(macro.substr(0, macro.size() - 1));
            } else if (each.message.ends_with("directive: gx-end")) {
                is_complete = true;
            } else if (each.is_error()) {
                failure_log += concat(each.text, "\n\n");
            }
        }
        Survey result = flattener.finish();
        result.failure_log = is_complete || !failure_log.empty() ? failure_log : std::string(log);
        return result;
    }

private:
    /// Returns the file's directives. A run is the pieces up to the next that chooses what follows.
    std::string add_file(std::string_view text) {
        note_words(text);
        std::string directives;
        bool starts_run = true;
        for (const Piece& piece : split_into_pieces(text)) {
            if (starts_run) {
                directives += concat("#warning gx-run ", pieces_.size(), '\n');
            }
            pieces_.push_back(piece);
            starts_run = ends_run(piece);
            if (piece.kind == Piece::Kind::include) {
                directives += include_directive(piece);
            } else if (piece.kind != Piece::Kind::code) {
                directives += concat(line_directive(piece), piece.text, '\n');
            }
        }
        pieces_.push_back({Piece::Kind::condition});
        return directives;
    }

    static std::string include_directive(const Piece& include) {
        const std::string_view header = header_of(include);
        if (header.empty() || Unit::is_own_name(bare_name(header))) {
            return concat(line_directive(include), include.text, '\n');
        }
        if (const auto stand_in = stand_in_for_header(bare_name(header))) {
            return stand_in->empty() ? "" : system_include(concat('<', *stand_in, '>'), include);
        }
        return concat("#if __has_include(", header, ")\n", system_include(header, include),
                      "#else\n#warning gx-missing\n#endif\n");
    }

    /// The toolkit's headers must not see these, or they would look for the system's.
    std::string add_platform_macros() {
        std::vector<std::string> macros = platform::host_compiler_macros();
        macros.emplace_back("__NVCC__ 1");
        MemoryFile before{std::string(before_system_header)};
        MemoryFile after{std::string(after_system_header)};
        for (const std::string& macro : macros) {
            const std::string name = macro.substr(0, macro.find(' '));
            const auto is_same = [&](const std::string& define) {
                return define.substr(0, define.find('=')) == name;
            };
            if (std::ranges::none_of(recipe_.flags.defines, is_same)) {
                before.text += concat("#undef ", name, '\n');
                after.text += concat("#undef ", name, "\n#define ", macro, '\n');
            }
        }
        translation_.headers.insert(translation_.headers.end(), {before, after});
        return after.text;
    }

    void note_words(std::string_view text) {
        Lexer lexer(text);
        std::string_view previous;
        for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
            if (token.kind == TokenKind::word && is_in_capitals(token.text)) {
                (previous == "define" ? own_macros_ : capital_words_).insert(token.text);
            }
            previous = token.text;
        }
    }

    /// A word such as _CCCL_HOST_DEVICE may be the toolkit's way to mark device code.
    std::string questions() const {
        std::string text;
        for (const std::string_view word : capital_words_) {
            if (!own_macros_.contains(word) && !word.starts_with("__") && !is_standard_name(word)) {
                text += concat("#ifdef ", word, "\n#pragma message(\"gx-macro ", word,
                               " \" __gx_value(", word, "))\n#endif\n");
            }
        }
        return text;
    }

    const Recipe& recipe_;
    Translation translation_;
    std::vector<Piece> pieces_; ///< Of all files. An empty condition ends each.
    std::set<std::string_view> capital_words_;
    std::set<std::string_view> own_macros_;
};

} // namespace

Survey survey(const Attempt& attempt, const Recipe& recipe, std::size_t pass) {
    const Surveyor surveyor(attempt, recipe);
    return surveyor.read(attempt.ask(surveyor.translation(), pass).log);
}

} // namespace gx::compiler
