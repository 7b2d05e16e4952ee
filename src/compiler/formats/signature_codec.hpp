#pragma once

#include "reflect/signature.hpp"

#include <string>
#include <string_view>

namespace gx::compiler {

/// The sections of a module file that describe its kernels and variables.
template <class Bytes>
struct SignatureSections {
    Bytes signatures; ///< SIGS
    Bytes details;    ///< TYPS, or nothing if it would say nothing.
};

/// Types that no kernel or variable leads to are left out.
SignatureSections<std::string> encode_signatures(const reflect::Signatures& signatures);

/// Throws Status::compile unless the result passes reflect::validate.
reflect::Signatures decode_signatures(SignatureSections<std::string_view> sections);

} // namespace gx::compiler
