#pragma once

#include "base/text.hpp"

#include <string>
#include <string_view>

namespace gx::reflect {

/// A C++ type as written around a declared name: "float (*" and ")[4]".
struct Spelling {
    std::string left;
    std::string right;

    std::string text() const { return left + right; }

    /// `mark` is "*", "&" or "&&".
    Spelling pointer(std::string_view mark) const {
        if (right.empty() || right.front() == ')') {
            return {concat(left, mark), right};
        }
        return {concat(left, " (", mark), concat(')', right)};
    }

    Spelling qualified(std::string_view qualifier) const {
        if (left.ends_with('*')) {
            return {concat(left, ' ', qualifier), right};
        }
        return {concat(qualifier, ' ', left), right};
    }

    Spelling array(std::uint64_t length) const { return {left, concat('[', length, ']', right)}; }

    Spelling function(std::string_view parameters) const {
        return {left, concat('(', parameters, ')', right)};
    }
};

} // namespace gx::reflect
