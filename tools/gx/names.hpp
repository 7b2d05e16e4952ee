// Names come from source and module files, which may hold any text. These functions are the only
// way in which that text reaches a terminal or generated code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace gx::command {

/// Whether it is ASCII letters, digits and underscores that both languages take as a name.
bool is_identifier(std::string_view text);
bool is_dotted_name(std::string_view text);

/// Whether PTX allows it as a kernel's name. Such text needs no escapes in a string literal.
bool is_symbol(std::string_view text);

/// An identifier made of the text's words: "image::blur_x<float>" gives "ImageBlurXFloat".
std::string pascal_case(std::string_view text);

/// The same words with their own case, and underscores between them: "image_blur_x_float".
std::string snake_case(std::string_view text);

/// "SaxpyModule" for "kernels/saxpy.cu".
std::string class_name_for(const std::string& file);

/// A C++ type without its namespaces and outer classes, which only some NVRTC versions tell.
std::string unqualified(std::string_view type);

/// Whether a list of words, each with a space on both sides, has this one.
bool has_word(std::string_view list, std::string_view word);

std::string lower_case(std::string_view text);

/// The text without control characters.
std::string printable(std::string_view text);

/// One short line of ASCII, which cannot end a line comment.
std::string comment_text(std::string_view text);

/// The identifiers that are taken in one class, struct or parameter list.
class Scope {
public:
    /// `reserved` is words with spaces between them.
    Scope(bool ignores_case, std::string_view reserved);

    /// Takes the name as it is, if it is an identifier and free.
    bool claim(std::string_view name);

    /// Takes the identifier, or else adds a number to it. The result is unlike every name seen so
    /// far even without case and underscores, which is how gx matches fields.
    std::string invent(const std::string& identifier);

private:
    bool ignores_case_;
    std::set<std::string> taken_;
    std::set<std::string> seen_loosely_;
    std::map<std::string, unsigned> last_numbers_;
};

} // namespace gx::command
