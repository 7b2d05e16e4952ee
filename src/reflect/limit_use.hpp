#pragma once

#include "reflect/signature.hpp"

namespace gx::reflect {

/// Fills in each kernel's `limit_use` from the code in `ptx`, which the kernels came from.
void find_limit_use(std::string_view ptx, std::vector<Signature>& kernels);

} // namespace gx::reflect
