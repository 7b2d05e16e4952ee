#pragma once

#include "reflect/signature.hpp"

#include <string>
#include <string_view>

namespace gx::compiler {

/// The SIGS section of a module file. Types that no kernel leads to are left out.
std::string encode_signatures(const reflect::Signatures& signatures);

/// Throws Status::compile unless the result passes reflect::validate.
reflect::Signatures decode_signatures(std::string_view bytes);

} // namespace gx::compiler
