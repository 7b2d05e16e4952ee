#include "compiler/reader/selection.hpp"

#include "compiler/reader/name_walk.hpp"

namespace gx::compiler {
namespace {

using Form = Declaration::Form;
using enum Declaration::Trait;

/// Code calls these without naming them.
constexpr std::string_view unspoken_names = "operator begin end get swap";

class Selector {
public:
    Selector(const Code& code, const Outline& outline, const SelectionRules& rules, Labels labels)
        : code_(code), all_(outline.declarations), rules_(rules),
          keeper_(code, outline, rules, labels), walk_(all_.size()) {}

    Edits select() {
        for (std::size_t index = 0; index < all_.size(); ++index) {
            offer(index);
        }
        for (const std::string& instantiation : rules_.instantiations) {
            for (const Token& token : tokenize(instantiation)) {
                walk_.want(token.text);
            }
        }
        while (const std::optional<std::size_t> index = walk_.next()) {
            keeper_.keep(all_[*index]);
            want_names_in(all_[*index].tokens);
        }
        return std::move(keeper_.edits());
    }

private:
    void offer(std::size_t index) {
        const Declaration& declaration = all_[index];
        if (declaration.parent) {
            if (is_device_only(declaration)) {
                walk_.find(outermost(index));
            }
            return;
        }
        const bool is_orphan = keeper_.goes_with_cut_class(declaration);
        const bool is_late_default = declaration.has(defaulted) && !declaration.has(device);
        if (keeper_.instantiates_kernel(declaration) ||
            (!is_orphan && is_wanted_anyway(declaration))) {
            walk_.find(index);
        } else if (!is_orphan && !keeper_.is_for_host(declaration) && !is_late_default) {
            for (const std::string_view name : declaration.names) {
                walk_.offer(name, index);
            }
            if (declaration.has(qualified)) {
                walk_.offer(declaration.owner, index);
            }
        }
    }

    bool is_wanted_anyway(const Declaration& declaration) const {
        if (is_device_only(declaration) || declaration.form == Form::statement) {
            return true;
        }
        if (declaration.form != Form::function || keeper_.is_for_host(declaration)) {
            return false;
        }
        const bool is_exported = !declaration.has(templated | is_inline | is_static | compile_time);
        return (rules_.is_relocatable && is_exported && declaration.has(device)) ||
               (!declaration.has(qualified) && is_one_of(declaration.name(), unspoken_names));
    }

    std::size_t outermost(std::size_t index) const {
        while (const std::optional<std::size_t> parent = all_[index].parent) {
            index = *parent;
        }
        return index;
    }

    void want_names_in(TokenRange range) {
        for (std::size_t place = range.first; place < range.end; ++place) {
            // After a function's parameters, an arrow leads to its type.
            const bool is_member = code_.follows_dot(place) && code_[place - 2] != ")" &&
                                   code_[place - 2] != "const" && code_[place - 2] != "noexcept";
            if (keeper_.edits().is_kept(place) && code_.is_word(place) && !is_member) {
                walk_.want(code_[place]);
            }
        }
    }

    const Code& code_;
    const std::vector<Declaration>& all_;
    const SelectionRules& rules_;
    Keeper keeper_;
    NameWalk walk_;
};

} // namespace

Edits select_device_code(const Code& code, const Outline& outline, const SelectionRules& rules,
                         Labels labels) {
    return Selector(code, outline, rules, labels).select();
}

} // namespace gx::compiler
