#include "compiler/host_code/flattener.hpp"

#include "base/text.hpp"
#include "compiler/host_code/system_headers.hpp"

#include <algorithm>
#include <utility>

namespace gx::compiler {
namespace {

/// The name in "#ifndef NAME" or "#define NAME".
std::string_view subject_of(const Piece& directive) {
    Lexer lexer(directive.text);
    lexer.next();
    lexer.next();
    return lexer.next().text;
}

void add_once(std::vector<std::string>& names, std::string_view name) {
    if (std::ranges::find(names, name) == names.end()) {
        names.emplace_back(name);
    }
}

} // namespace

bool ends_run(const Piece& piece) {
    return piece.kind == Piece::Kind::condition || piece.kind == Piece::Kind::include;
}

std::string line_directive(const Piece& piece) {
    return concat("#line ", std::max<std::size_t>(piece.line, 1), ' ', piece.file, '\n');
}

std::string_view header_of(const Piece& include) {
    Lexer lexer(include.text);
    lexer.next();
    lexer.next();
    return lexer.header_name();
}

std::string_view bare_name(std::string_view header) {
    return header.substr(1, header.size() - 2);
}

std::string system_include(std::string_view header, const Piece& include) {
    return concat("#include <", before_system_header, ">\n", line_directive(include), "#include ",
                  header, "\n#include <", after_system_header, ">\n");
}

Flattener::Flattener(std::span<const Piece> pieces, std::span<const std::string> defines)
    : pieces_(pieces) {
    for (std::string define : defines) {
        const std::size_t equals = define.find('=');
        macros_.insert(define.substr(0, equals));
        result_.known_macros +=
            concat("#define ",
                   equals == define.npos ? define + " 1" : define.replace(equals, 1, " "), '\n');
    }
}

void Flattener::add_run(std::size_t first) {
    settle_include(false);
    for (std::size_t index = first; index < pieces_.size(); ++index) {
        const Piece& piece = pieces_[index];
        if (piece.kind == Piece::Kind::include) {
            open_include_ = &piece;
        } else if (piece.kind != Piece::Kind::condition) {
            note_macro(piece);
            append(piece);
        } else if (last_missing_ != nullptr && may_depend_on_missing_header(index)) {
            result_.text += concat('\n', system_include(header_of(*last_missing_), *last_missing_));
            last_missing_ = nullptr;
            file_ = {};
        }
        if (ends_run(piece)) {
            return;
        }
    }
}

void Flattener::note_missing_header() {
    settle_include(true);
}

void Flattener::add_known_macro(std::string_view definition) {
    // A literal comes back with its quotes escaped, and says nothing of the code's shape.
    if (definition.find_first_of("\"\\") == definition.npos) {
        result_.known_macros += concat("#define ", definition, '\n');
    }
}

Survey Flattener::finish() {
    settle_include(false);
    result_.text += '\n';
    return std::move(result_);
}

void Flattener::append(const Piece& piece) {
    if (piece.text.empty()) {
        return;
    }
    if (!file_.empty() && piece.file.data() == file_.data() && piece.line >= line_) {
        result_.text.append(piece.line - line_, '\n');
    } else {
        result_.text += concat('\n', line_directive(piece));
    }
    result_.text += piece.text;
    file_ = piece.file;
    line_ = piece.line + static_cast<std::size_t>(std::ranges::count(piece.text, '\n'));
}

/// A header that is needed and missing stays in the text, for the compiler to complain of.
void Flattener::settle_include(bool is_missing) {
    const Piece* include = std::exchange(open_include_, nullptr);
    const std::string_view header = include == nullptr ? "" : header_of(*include);
    if (include != nullptr && header.empty()) {
        append(*include);
    }
    if (header.empty() || Unit::is_own_name(bare_name(header))) {
        return;
    }
    const std::string_view name = bare_name(header);
    const std::optional<std::string_view> stand_in = stand_in_for_header(name);
    std::string included(header);
    if (stand_in || (is_missing && is_optional_header(name))) {
        add_once(result_.host_headers, name);
        included = stand_in.value_or("").empty() ? "" : concat('<', *stand_in, '>');
    } else if (is_missing && header.starts_with('<') && may_be_of_host_library(name)) {
        add_once(result_.missing_headers, name);
        last_missing_ = include;
        included.clear();
    }
    if (!included.empty()) {
        result_.text += concat('\n', system_include(included, *include));
        file_ = {};
    }
}

void Flattener::note_macro(const Piece& piece) {
    if (piece.kind == Piece::Kind::macro) {
        macros_.emplace(subject_of(piece));
    }
}

/// A header of settings could have defined any macro but the compiler's own, or a header's guard.
bool Flattener::may_depend_on_missing_header(std::size_t condition) const {
    const std::vector<Token> tokens = tokenize(pieces_[condition].text);
    if (tokens.size() < 3 || !is_one_of(tokens[1].text, "if ifdef ifndef elif")) {
        return false;
    }
    if (condition + 2 < pieces_.size() && pieces_[condition + 2].kind == Piece::Kind::macro) {
        const std::vector<Token> next = tokenize(pieces_[condition + 2].text);
        if (tokens[1].text == "ifndef" && next.size() == 3 && next[2].text == tokens[2].text) {
            return false;
        }
    }
    return std::any_of(tokens.begin() + 2, tokens.end(), [&](const Token& token) {
        const std::string_view word = token.text;
        return token.kind == TokenKind::word && !word.starts_with('_') &&
               !word.starts_with("CUDA") &&
               !is_one_of(word, "defined true false NDEBUG WIN32 WIN64") &&
               !macros_.contains(std::string(word));
    });
}

} // namespace gx::compiler
