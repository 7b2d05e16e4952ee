#pragma once

#include "compiler/reader/declarations.hpp"
#include "compiler/reader/edits.hpp"

#include <unordered_set>

namespace gx::compiler {

/// How much is taken from a declaration that was kept in case device code needs it, and that does
/// not compile. What is left makes any use of it an error, so no other meaning can take its place.
enum class Cut : std::uint8_t {
    none,
    body, ///< A function is deleted, and any other name is that of an incomplete type.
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

/// Whether it is a function or a variable that device code cannot use.
bool is_host_only(const Declaration& declaration);

/// Whether its errors are the user's to mend, even if no kernel uses it.
bool is_device_only(const Declaration& declaration);

/// Puts declarations into the form in which NVRTC takes them. At first, none is kept.
class Keeper {
public:
    Keeper(const Code& code, const Outline& outline, const SelectionRules& rules, Labels labels);

    /// Keeps a declaration that stands in a namespace, with those of its members that it can.
    void keep(const Declaration& declaration);

    Edits& edits() { return edits_; }

    /// As is_host_only, with the exceptions that the rules and CUDA make.
    bool is_for_host(const Declaration& declaration) const;

    bool instantiates_kernel(const Declaration& declaration) const;

    /// A member's definition does, and so does "class S;" if S has become a namespace.
    bool goes_with_cut_class(const Declaration& declaration) const;

private:
    void find_tests_of_types();
    Cut cut_of(const Declaration& declaration) const;

    /// `outer_label` is the one that holds around the declaration.
    void keep(const Declaration& declaration, std::string_view outer_label);

    std::string label_for(const Declaration& declaration, std::string_view outer_label,
                          Cut cure) const;
    void leave_only_names(const Declaration& declaration);
    void adapt_function(const Declaration& function, Cut cut);
    void adapt_variable(const Declaration& variable);
    void adapt_type(const Declaration& type, Cut cut, std::string_view label);
    bool is_used_as_scope(const Declaration& type) const;
    void turn_into_namespace(const Declaration& type);
    void note_scopes_in(TokenRange range);
    void drop_storage_words(const Declaration& declaration);

    const Code& code_;
    const std::vector<Declaration>& all_;
    const SelectionRules& rules_;
    Labels labels_;
    Edits edits_;
    std::unordered_set<std::string_view> kernels_;
    std::unordered_set<std::string_view> scopes_; ///< The names before "::" in kernels.
    std::unordered_set<std::string_view> cut_classes_;
    std::unordered_set<std::string_view> tests_of_types_;
    std::unordered_set<std::string_view> inherited_names_; ///< As in "using Base::name;".
};

} // namespace gx::compiler
