#pragma once

#include "compiler/reader/declarations.hpp"
#include "compiler/reader/edits.hpp"

#include <set>

namespace gx::compiler {

/// What the kept code leaves for others to declare.
struct UsedNames {
    UsedNames(const Code& code, const Outline& outline, const Edits& edits);

    /// Whether the code has the word, and does not declare it as a global name of its own.
    bool lacks(std::string_view word) const { return words.contains(word) && !own.contains(word); }

    std::set<std::string_view> words;
    std::set<std::string_view>
        applied; ///< Those before "(" or "<", as functions and templates are.
    std::set<std::string_view> templates;     ///< Those before "<".
    std::set<std::string_view> in_std;        ///< Those after "std::".
    std::set<std::string_view> own;           ///< Global, and declared before their first use.
    std::set<std::string_view> own_templates; ///< Global too.
    bool opens_std = false;                   ///< It has "using namespace std".
};

} // namespace gx::compiler
