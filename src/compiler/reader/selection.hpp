#pragma once

#include "compiler/reader/declarations.hpp"
#include "compiler/reader/edits.hpp"

namespace gx::compiler {

/// How much is taken from a declaration that was kept in case device code needs it, and that does
/// not compile. What is left makes any use of it an error, so no other meaning can take its place.
enum class Cut : std::uint8_t {
    none,
    body, ///< A function is deleted, and a class is incomplete.
    whole,
};

struct SelectionRules {
    std::vector<std::string> instantiations;
    std::map<std::size_t, Cut> cuts; ///< By Declaration::original.
    bool is_relocatable = false;
    bool is_device_by_default = false; ///< The user gave -default-device.
};

/// Whether messages name the real files, or the declarations that may be cut.
enum class Labels : std::uint8_t { files, cuts };

/// The cut that cures an error in the file of that name, if there is one.
std::optional<std::pair<std::size_t, Cut>> cut_for_label(std::string_view file);

/// Keeps the device code, and the types and constants that it may name.
Edits select_device_code(const Code& code, const Outline& outline, const SelectionRules& rules,
                         Labels labels = Labels::files);

/// Whether it is a function or a variable that device code cannot use.
bool is_host_only(const Declaration& declaration);

} // namespace gx::compiler
