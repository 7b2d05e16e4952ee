#pragma once

#include "compiler/host_code/survey.hpp"
#include "compiler/reader/pieces.hpp"

#include <unordered_set>

namespace gx::compiler {

/// Whether it takes the preprocessor to tell which piece comes next.
bool ends_run(const Piece& piece);

std::string line_directive(const Piece& piece);

/// What an include names, with its quotes or angle brackets. Empty if a macro names it.
std::string_view header_of(const Piece& include);

std::string_view bare_name(std::string_view header);

/// Includes `header` where `include` stands, as a system header.
std::string system_include(std::string_view header, const Piece& include);

/// Joins the pieces that the preprocessor went through into one text.
class Flattener {
public:
    Flattener(std::span<const Piece> pieces, std::span<const std::string> defines);

    /// Adds the pieces from `first` to the end of their run.
    void add_run(std::size_t first);

    /// The include that ended the last run found nothing.
    void note_missing_header();

    /// `definition` is "NAME value".
    void add_known_macro(std::string_view definition);

    Survey finish();

private:
    void append(const Piece& piece);
    void settle_include(bool is_missing);
    void note_macro(const Piece& piece);
    bool may_depend_on_missing_header(std::size_t condition) const;

    std::span<const Piece> pieces_;
    Survey result_;
    std::string_view file_;
    std::size_t line_ = 0;
    const Piece* open_include_ = nullptr;
    const Piece* last_missing_ = nullptr;
    std::unordered_set<std::string> macros_;
};

} // namespace gx::compiler
